find_package(GTest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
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
