cmake_minimum_required(VERSION 3.20)
project(thumbnail C)

find_package(weft 0.1 REQUIRED OPTIONAL_COMPONENTS static)
add_executable(thumbnail thumbnail.c)
target_link_libraries(thumbnail PRIVATE weft::weft)

if(TARGET weft::static)
  add_executable(thumbnail-static thumbnail.c)
  target_link_libraries(thumbnail-static PRIVATE weft::static)
endif()
