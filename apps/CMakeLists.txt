# The commands are a library, so that the program and the writer of its docs share their tables.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(weft_commands STATIC ${sources})
target_link_libraries(weft_commands PUBLIC weft PkgConfig::WEFT_DEPS m)

add_executable(weft_cli cli/main.c)
target_link_libraries(weft_cli PRIVATE weft_commands)
set_target_properties(weft_cli PROPERTIES OUTPUT_NAME weft
                                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS weft_cli)
install(PROGRAMS slurm/weft-slurm TYPE BIN)

file(GLOB sources CONFIGURE_DEPENDS docgen/*.c)
add_executable(weft-docgen ${sources})
target_link_libraries(weft-docgen PRIVATE weft_commands)

# Builds `file` from what `program` prints, and installs it in `destination`.
function(weft_install_output file destination program)
  add_custom_command(OUTPUT ${file} COMMAND ${program} ${ARGN} > ${file} DEPENDS ${program})
  add_custom_target(weft_print_${file} ALL DEPENDS ${file})
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${file}" DESTINATION "${destination}")
endfunction()

if(WEFT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  set(share "${CMAKE_INSTALL_DATADIR}")
  weft_install_output(weft.1 "${CMAKE_INSTALL_MANDIR}/man1" weft-docgen man)
  weft_install_output(weft.bash "${share}/bash-completion/completions" weft_cli completion bash)
  weft_install_output(_weft "${share}/zsh/site-functions" weft_cli completion zsh)
  weft_install_output(weft.fish "${share}/fish/vendor_completions.d" weft_cli completion fish)
  weft_install_output(pipeline.schema.json "${share}/weft" weft_cli schema)
endif()

add_subdirectory(examples)
