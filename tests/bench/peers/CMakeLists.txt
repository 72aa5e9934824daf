set(WEFT_PEERS "" CACHE PATH "A prefix with OpenCV and libvips, to build the comparisons against")
if(NOT WEFT_PEERS)
  return()
endif()

enable_language(CXX)
# Listed explicitly, since pkg-config would require the headers of everything that they depend on.
add_library(weft_peers STATIC workloads.cpp filters.cpp colors.cpp neighborhoods.cpp histograms.cpp)
target_compile_definitions(weft_peers PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_features(weft_peers PUBLIC cxx_std_17)
target_include_directories(weft_peers PUBLIC .)
target_include_directories(weft_peers SYSTEM PUBLIC "${WEFT_PEERS}/include"
  "${WEFT_PEERS}/include/opencv4" "${WEFT_PEERS}/include/glib-2.0" "${WEFT_PEERS}/lib/glib-2.0/include")
target_link_libraries(weft_peers PUBLIC -lopencv_core -lopencv_imgproc -lopencv_photo -lvips-cpp -lvips
  -lgobject-2.0 -lglib-2.0 -lstdc++)
target_link_options(weft_peers PUBLIC "-L${WEFT_PEERS}/lib" "LINKER:-rpath,${WEFT_PEERS}/lib"
  LINKER:--allow-shlib-undefined) # the linker finds the system's older codecs first

add_library(weft_benchmark_target STATIC benchmark_target.c)
target_link_libraries(weft_benchmark_target PRIVATE weft_test_support)
add_executable(bench.peers compare.cpp)
target_link_libraries(bench.peers PRIVATE weft_benchmark_target weft weft_peers)

add_executable(bench.large_vips large_vips.cpp)
target_link_libraries(bench.large_vips PRIVATE weft_peers)
