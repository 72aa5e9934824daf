find_package(PkgConfig REQUIRED)
# libexif reads what weft writes, as an independent reference.
pkg_check_modules(WEFT_TEST_DEPS REQUIRED IMPORTED_TARGET cmocka libexif)
find_package(Threads REQUIRED)

# What every test program gets: cmocka, the library's internals and tests/support.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(weft_test_support STATIC ${support_sources})
target_include_directories(weft_test_support PUBLIC . "${PROJECT_SOURCE_DIR}/core")
target_compile_definitions(weft_test_support PUBLIC CL_TARGET_OPENCL_VERSION=120
  WEFT_PROGRAM="$<TARGET_FILE:weft_cli>" WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(weft_test_support
  PUBLIC weft PkgConfig::WEFT_DEPS PkgConfig::WEFT_TEST_DEPS Threads::Threads m)

# Caches stay inside the build directory, so that tests neither read nor change the user's.
set(WEFT_TEST_ENVIRONMENT
  "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/weft"
  "POCL_WORK_GROUP_SPECIALIZATION=0" # as the command line sets it: each kernel compiles only once
  "POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/pocl"
  "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/support/driver_leaks.supp':print_suppressions=0"
  # By default a sanitizer exits with 1, which tests expect of weft when some files fail.
  # LLVM replaces a thread's signal stack, which ASan then fails to unmap.
  # LSan misreads the driver's thread-local storage, and occasionally crashes while scanning it.
  "ASAN_OPTIONS=detect_leaks=1:use_sigaltstack=0:intercept_tls_get_addr=0:exitcode=86:allocator_may_return_null=1:allocator_release_to_os_interval_ms=-1"
  "UBSAN_OPTIONS=print_stacktrace=1:exitcode=86")

# Each tests/DIRECTORY/test_NAME.c is a program, and the test DIRECTORY.NAME.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" unit/test_*.c cli/test_*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1.\\2" name "${source}")
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE weft_test_support)
  add_dependencies(${name} weft_cli)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 600)
endforeach()

file(GLOB directories CONFIGURE_DEPENDS */CMakeLists.txt bench/*/CMakeLists.txt)
list(TRANSFORM directories REPLACE "/CMakeLists\\.txt$" "")
foreach(directory IN LISTS directories)
  add_subdirectory("${directory}")
endforeach()
