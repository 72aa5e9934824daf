# Each fuzz_NAME.c is a libFuzzer target, with a seed corpus in seeds/NAME; `./dev fuzz` runs them.
# Without WEFT_FUZZ they are only compiled, so that interface changes cannot break them unnoticed.
file(GLOB targets CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" fuzz_*.c)
foreach(source IN LISTS targets)
  string(REGEX REPLACE "fuzz_(.*)\\.c" "fuzz.\\1" name "${source}")
  if(WEFT_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE weft_test_support)
endforeach()
