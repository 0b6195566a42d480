seamline_module(cli
  PUBLIC seamline_server
  PRIVATE seamline_api seamline_demo seamline_launch seamline_mcp seamline_net seamline_outbound seamline_wire
    CLI11::CLI11 spdlog::spdlog
  APART parse.cpp)
seamline_embed(cli profiles/assistant.toml profiles/support.toml profiles/coding.toml)
file(CONFIGURE OUTPUT embedded/version.inc CONTENT "\"@PROJECT_VERSION@\"\n" @ONLY)
target_include_directories(seamline_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)

add_executable(seamline main.cpp)
target_link_libraries(seamline PRIVATE seamline_cli)
set_target_properties(seamline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
