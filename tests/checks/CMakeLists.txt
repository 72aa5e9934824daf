# Checks of the sources, the generated docs and the installed tree.
set(root "${PROJECT_SOURCE_DIR}")

# The test fails unless `program` prints exactly the file docs/`name`.
function(weft_add_freshness_test name program)
  add_test(NAME docs.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fresh.sh" "${root}/docs/${name}"
                                     $<TARGET_FILE:${program}> ${ARGN})
endfunction()
weft_add_freshness_test(filters.md weft-docgen filters "${root}/docs")
weft_add_freshness_test(pipeline.schema.json weft_cli schema)

if(NOT WEFT_CHECKS)
  return()
endif()

# COST starts the long tests first, so that no core idles at the end.
add_test(NAME install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install.sh" "${root}"
                              "${PROJECT_BINARY_DIR}/release")
set(venv "${PROJECT_BINARY_DIR}/venv/bin") # ./dev test creates it from requirements.txt
add_test(NAME consumers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/consumers.sh" "${root}"
                                "${PROJECT_BINARY_DIR}/release" "${venv}/python")
set_tests_properties(install consumers PROPERTIES COST 1000 ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}")
set_tests_properties(install PROPERTIES FIXTURES_SETUP release)
set_tests_properties(consumers PROPERTIES FIXTURES_REQUIRED release)

find_program(CLANG_FORMAT NAMES clang-format-22 clang-format REQUIRED)
find_program(CLANG_TIDY NAMES clang-tidy-22 clang-tidy REQUIRED)
find_program(SHELLCHECK shellcheck REQUIRED)

function(weft_add_lint name)
  add_test(NAME lint.${name} COMMAND ${ARGN} WORKING_DIRECTORY "${root}")
  set_tests_properties(lint.${name} PROPERTIES LABELS lint)
endfunction()

set(directories core filters kernels pipelines apps tests)
list(TRANSFORM directories PREPEND "${root}/")
foreach(extension c h cl cpp hpp cu py sh)
  list(TRANSFORM directories APPEND "/*.${extension}" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE ${extension}_files CONFIGURE_DEPENDS RELATIVE "${root}" ${patterns})
endforeach()

weft_add_lint(format "${CLANG_FORMAT}" --dry-run --Werror ${c_files} ${h_files} ${cl_files}
  ${cpp_files} ${hpp_files} ${cu_files})
weft_add_lint(shell "${SHELLCHECK}" dev .ci/run apps/slurm/weft-slurm ${sh_files})
weft_add_lint(module_order "${venv}/python" tests/checks/module_order.py)
set(ruff_options --no-cache --line-length 100 ${py_files})
weft_add_lint(ruff "${venv}/ruff" check --select E,F,W,I,B,UP,ANN ${ruff_options})
weft_add_lint(ruff_format "${venv}/ruff" format --diff ${ruff_options})
weft_add_lint(mypy "${venv}/mypy" --strict --ignore-missing-imports
  --cache-dir "${PROJECT_BINARY_DIR}/mypy" ${py_files})

# clang-tidy uses one core, so the files are partitioned among several tests.
set(shard_count 12)
set(file_index 0)
foreach(file IN LISTS c_files)
  math(EXPR shard "${file_index} % ${shard_count} + 1")
  math(EXPR file_index "${file_index} + 1")
  list(APPEND shard_${shard} "${file}")
endforeach()
foreach(shard RANGE 1 ${shard_count})
  weft_add_lint(tidy.${shard} "${CLANG_TIDY}" -p "${PROJECT_BINARY_DIR}" --quiet ${shard_${shard}})
endforeach()
