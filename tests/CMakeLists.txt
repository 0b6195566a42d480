# Tests compile several times more quickly unoptimised, and link with the same code.
add_compile_options(-O0 -U_FORTIFY_SOURCE)
seamline_precompile(test_headers
  HEADERS ${SEAMLINE_COMMON_HEADERS} <gmock/gmock.h>
  LIBRARIES fmt::fmt GTest::gmock_main)

add_custom_target(unit_tests)

# One program for each folder of unit/, linked with the module of the same name.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  seamline_join(${folder} sources)
  add_executable(${folder}_test ${sources})
  target_include_directories(${folder}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${folder}_test PRIVATE seamline_${folder} GTest::gmock_main ${RAPIDCHECK})
  target_precompile_headers(${folder}_test REUSE_FROM test_headers)
  add_dependencies(unit_tests ${folder}_test)
  add_test(NAME ${folder} COMMAND ${folder}_test)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endforeach()

# These tests fill a store through a whole core, and verify it.
foreach(folder IN ITEMS incident stats transfer upkeep)
  target_link_libraries(${folder}_test PRIVATE seamline_guard seamline_upkeep)
endforeach()

# A short, seeded pass of each fuzzer, without libFuzzer.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fuzz/*_fuzzer.cpp ${PROJECT_SOURCE_DIR}/fuzz/short_pass.cpp)
seamline_join(fuzzers sources)
add_executable(fuzzers_test ${sources})
target_include_directories(fuzzers_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(fuzzers_test PRIVATE SEEDS="${PROJECT_SOURCE_DIR}/fuzz/seeds")
target_link_libraries(fuzzers_test PRIVATE seamline_config seamline_library seamline_mcp GTest::gmock_main)
add_dependencies(unit_tests fuzzers_test)
add_test(NAME fuzzers COMMAND fuzzers_test)
