# Nothing here changes what is built, only how long that takes.

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# GCC spends a fifth of its time collecting garbage, which can wait where each core has 4 GiB.
cmake_host_system_information(RESULT mebibytes QUERY TOTAL_PHYSICAL_MEMORY)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
math(EXPR mebibytes_per_core "${mebibytes} / ${cores}")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND mebibytes_per_core GREATER_EQUAL 4096)
  add_compile_options(--param=ggc-min-heapsize=2097152)
endif()

# A precompiled header fits only code that has its options, and RE2 brings this one.
add_compile_options(-pthread)

# seamline_precompile(<name> HEADERS <headers> LIBRARIES <libraries>)
# Compiles the headers once, for targets that name <name> in REUSE_FROM.
function(seamline_precompile name)
  cmake_parse_arguments(ARG "" "" "HEADERS;LIBRARIES" ${ARGN})
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
  target_precompile_headers(${name} PRIVATE ${ARG_HEADERS})
endfunction()

set(SEAMLINE_COMMON_HEADERS
  <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges>
  <set> <span> <string> <unordered_map> <unordered_set> <variant> <vector>
  <fmt/format.h> <tl/expected.hpp>)
seamline_precompile(common_headers HEADERS ${SEAMLINE_COMMON_HEADERS} LIBRARIES fmt::fmt)
