seamline_module(server
  PUBLIC seamline_guard
  PRIVATE seamline_gateway seamline_api seamline_mcp seamline_net seamline_outbound seamline_web spdlog::spdlog tomlplusplus::tomlplusplus
  APART config_toml.cpp)
seamline_embed(server starter.toml)
