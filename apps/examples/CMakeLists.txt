add_executable(weft-samples samples/main.c samples/scenes.c)
target_link_libraries(weft-samples PRIVATE PkgConfig::WEFT_DEPS m)

foreach(name thumbnail solarize video interop)
  add_executable(example-${name} ${name}.c)
  target_link_libraries(example-${name} PRIVATE weft::weft)
endforeach()
target_link_libraries(example-interop PRIVATE PkgConfig::WEFT_DEPS)
