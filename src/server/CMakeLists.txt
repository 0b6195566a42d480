seamline_module(server
  PUBLIC seamline_config seamline_guard
  PRIVATE seamline_api seamline_gateway seamline_mcp seamline_outbound seamline_web spdlog::spdlog)
