add_executable(bench_load load.cpp agent.cpp conversation.cpp)
add_executable(bench_upstream upstream.cpp)
foreach(program IN ITEMS bench_load bench_upstream)
  target_link_libraries(${program} PRIVATE seamline_net CLI11::CLI11)
  target_precompile_headers(${program} REUSE_FROM common_headers)
endforeach()

add_executable(bench_recall recall.cpp)
target_link_libraries(bench_recall PRIVATE seamline_recall)

add_executable(bench_seal seal.cpp)
target_link_libraries(bench_seal PRIVATE seamline_library OpenSSL::Crypto)

add_executable(bench_gate gate.cpp)
target_link_libraries(bench_gate PRIVATE seamline_library)

add_executable(bench_replay replay.cpp)
target_include_directories(bench_replay PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_replay PRIVATE seamline_action)
target_precompile_headers(bench_replay REUSE_FROM common_headers)

add_custom_target(benchmarks
  DEPENDS seamline bench_gate bench_load bench_upstream bench_recall bench_replay bench_seal)
