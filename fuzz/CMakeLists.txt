add_custom_target(fuzzers)

# seamline_fuzzer(<name> <libraries>) builds <name>_fuzzer.cpp. Its first inputs are in seeds/<name>.
function(seamline_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp entry.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fsanitize=fuzzer>)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

seamline_fuzzer(json seamline_base)
seamline_fuzzer(http seamline_net)
seamline_fuzzer(structure seamline_action)
seamline_fuzzer(shell seamline_action)
seamline_fuzzer(prose seamline_guard)
seamline_fuzzer(request seamline_wire)
seamline_fuzzer(answer seamline_wire)
seamline_fuzzer(files seamline_incident seamline_upkeep)
seamline_fuzzer(config seamline_server)
