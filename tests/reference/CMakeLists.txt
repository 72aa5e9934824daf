file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/test_[^/]*$")
add_library(weft_reference STATIC ${sources})
target_link_libraries(weft_reference PUBLIC weft_test_support)
target_compile_options(weft_reference PRIVATE -O2) # its loops are most of these tests' own time

foreach(name filters graphs)
  add_executable(reference.${name} test_${name}.c)
  target_link_libraries(reference.${name} PRIVATE weft_reference)
endforeach()

# These tests mostly wait for the driver's compiler or for Oclgrind, which take nearly twice as long
# under ASan. So a build without sanitizers goes first, and leaves the kernels in the driver's cache.
set(unsanitized_directory "${CMAKE_CURRENT_BINARY_DIR}")
if(WEFT_SANITIZE)
  include(ExternalProject)
  ExternalProject_Add(unsanitized SOURCE_DIR "${PROJECT_SOURCE_DIR}"
    BINARY_DIR "${PROJECT_BINARY_DIR}/unsanitized" CMAKE_ARGS -DWEFT_BUILD_TESTS=ON
    BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target reference.filters reference.graphs
                  unit.jpeg_kernels
    BUILD_ALWAYS ON INSTALL_COMMAND "")
  set(unsanitized_directory "${PROJECT_BINARY_DIR}/unsanitized/tests/reference")
endif()

function(weft_add_long_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 900 COST 100)
endfunction()

function(weft_add_reference_test name program)
  weft_add_long_test(reference.${name} "${unsanitized_directory}/${program}" ${ARGN})
  if(WEFT_SANITIZE)
    weft_add_long_test(sanitized.${name} ${program} ${ARGN})
    set_tests_properties(sanitized.${name} PROPERTIES DEPENDS reference.${name})
  endif()
endfunction()

# In parts, so that ctest spreads them over the cores.
set(oclgrind "${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind")
foreach(part RANGE 3)
  weft_add_reference_test(filters.${part} reference.filters ${part} 4)
  weft_add_long_test(oclgrind.filters.${part} "${oclgrind}"
    "${unsanitized_directory}/reference.filters" ${part} 4)
endforeach()
weft_add_reference_test(graphs reference.graphs)
weft_add_long_test(oclgrind.graphs "${oclgrind}" "${unsanitized_directory}/reference.graphs" 1 2)
weft_add_long_test(oclgrind.jpeg_kernels "${oclgrind}"
  "${unsanitized_directory}/../unit.jpeg_kernels" small)
