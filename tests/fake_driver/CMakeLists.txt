foreach(test unit.driver_faults unit.batch)
  target_sources(${test} PRIVATE fake_driver.c)
  target_link_libraries(${test} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
