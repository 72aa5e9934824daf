add_executable(bench.codecs codecs.c)
target_link_libraries(bench.codecs PRIVATE weft_test_support)
