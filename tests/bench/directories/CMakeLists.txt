if(NOT WEFT_PEERS)
  return()
endif()

enable_language(CXX)
add_executable(bench.directory_peer directory_peer.cpp)
target_link_libraries(bench.directory_peer PRIVATE weft_peers -lopencv_imgcodecs Threads::Threads)
