cmake_minimum_required(VERSION 3.20)
project(thumbnail C)

include(FetchContent)
FetchContent_Declare(weft GIT_REPOSITORY "${WEFT_URL}" GIT_TAG main)
FetchContent_MakeAvailable(weft)
add_executable(thumbnail thumbnail.c)
target_link_libraries(thumbnail PRIVATE weft::weft)
