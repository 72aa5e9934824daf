find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(modules OpenCL libcjson libxxhash
  libpng libjpeg libwebp libwebpmux libwebpdemux libtiff-4 libdeflate libisal zlib lcms2
  expat)
pkg_check_modules(WEFT_DEPS REQUIRED IMPORTED_TARGET GLOBAL ${modules})

# Compiles the files matching `pattern` into the table `symbol` of base/embedded.h.
function(weft_embed symbol directory pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${directory}/${pattern}")
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/cmake/embed.cmake")
  add_custom_command(OUTPUT ${symbol}.c DEPENDS ${files} "${script}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -DSYMBOL=${symbol} "-DDIRECTORY=${directory}" "-DPATTERN=${pattern}"
            -P "${script}")
endfunction()
weft_embed(weft_embedded_kernels "${PROJECT_SOURCE_DIR}/kernels" *)
weft_embed(weft_embedded_pipelines "${PROJECT_SOURCE_DIR}/pipelines" *)

file(GLOB sources CONFIGURE_DEPENDS */*.c codecs/*/*.c "${PROJECT_SOURCE_DIR}/filters/*.c")
add_library(weft_objects OBJECT ${sources} weft_embedded_kernels.c weft_embedded_pipelines.c)
target_include_directories(weft_objects PRIVATE include .)
target_compile_definitions(weft_objects PRIVATE CL_TARGET_OPENCL_VERSION=120
                                                WEFT_VERSION="${PROJECT_VERSION}")
target_compile_options(weft_objects PRIVATE $<$<CONFIG:>:-O2>) # in a project with no build type
target_link_libraries(weft_objects PRIVATE PkgConfig::WEFT_DEPS Threads::Threads)
set_target_properties(weft_objects PROPERTIES C_VISIBILITY_PRESET hidden
                                              POSITION_INDEPENDENT_CODE ON)

# The programs and the tests link the static library, which starts sooner and hides nothing.
add_library(weft STATIC $<TARGET_OBJECTS:weft_objects>)
add_library(weft_shared SHARED $<TARGET_OBJECTS:weft_objects>)
foreach(library weft weft_shared)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${library} PRIVATE PkgConfig::WEFT_DEPS Threads::Threads m)
endforeach()
set_target_properties(weft PROPERTIES EXPORT_NAME static)
set_target_properties(weft_shared PROPERTIES OUTPUT_NAME weft EXPORT_NAME weft
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(weft::weft ALIAS weft_shared)
add_library(weft::static ALIAS weft)

if(WEFT_INSTALL)
  include(cmake/install.cmake)
endif()
