cmake_minimum_required(VERSION 3.25)
project(seamline VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(SEAMLINE_JOIN_SOURCES "Compile each folder as one unit" ON)
option(SEAMLINE_BUILD_SHARED "Build libseamline.so; the Python module needs this too" ON)

include(cmake/dependencies.cmake)
include(cmake/modules.cmake)
include(cmake/speed.cmake)

# Each folder depends only on those before it.
foreach(folder IN ITEMS base language policy config clients history wire tools action store audit
                        access ledger memory recall chat_memory scan timeline incident transfer upkeep
                        stats guard tuning library net identity outbound gateway api mcp web server
                        demo launch cli)
  add_subdirectory(src/${folder})
endforeach()
if(SEAMLINE_BUILD_SHARED)
  add_subdirectory(python)
endif()

# `make test` installs these two.
find_package(GTest QUIET)
find_library(RAPIDCHECK rapidcheck)
if(GTest_FOUND AND RAPIDCHECK)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
add_subdirectory(bench EXCLUDE_FROM_ALL)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)
# For the linter. The tests build the example on its own, against the installed library.
add_executable(example EXCLUDE_FROM_ALL examples/cpp/refund.cpp)
target_link_libraries(example PRIVATE seamline_library)
