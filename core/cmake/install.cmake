# Installs the libraries and headers, with the files through which CMake and pkg-config find them.
# The tree may be moved afterwards.
include(CMakePackageConfigHelpers)

set(config_directory "${CMAKE_INSTALL_LIBDIR}/cmake/weft")
install(TARGETS weft_shared EXPORT weft-shared)
install(TARGETS weft EXPORT weft-static)
install(EXPORT weft-shared NAMESPACE weft:: DESTINATION "${config_directory}")
install(EXPORT weft-static NAMESPACE weft:: DESTINATION "${config_directory}")
install(DIRECTORY include/weft TYPE INCLUDE)

list(JOIN modules " " module_names)
configure_file(cmake/weft-config.cmake.in weft-config.cmake @ONLY)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/weft-config.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/weft-config-version.cmake" DESTINATION "${config_directory}")

# Libs.private, since Requires.private would make users of the shared library install the headers
# of every codec.
list(JOIN WEFT_DEPS_LDFLAGS " " private_libraries)
file(RELATIVE_PATH libdir_to_includedir "${CMAKE_INSTALL_FULL_LIBDIR}"
                                        "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/weft.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
