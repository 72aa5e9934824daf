# The bare program links OpenCL alone, so that loading weft's other libraries counts against weft.
pkg_check_modules(BARE_OPENCL REQUIRED IMPORTED_TARGET OpenCL)
add_executable(bench.bare_opencl bare_opencl.c)
target_compile_definitions(bench.bare_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(bench.bare_opencl PRIVATE PkgConfig::BARE_OPENCL)

add_executable(bench.startup startup.c)
target_compile_definitions(bench.startup PRIVATE BARE_PROGRAM="$<TARGET_FILE:bench.bare_opencl>")
target_link_libraries(bench.startup PRIVATE weft_test_support)
add_dependencies(bench.startup bench.bare_opencl weft_cli)
