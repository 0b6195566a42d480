seamline_module(mcp
  PUBLIC seamline_api
  PRIVATE seamline_identity spdlog::spdlog)
file(CONFIGURE OUTPUT embedded/version.inc CONTENT "\"@PROJECT_VERSION@\"\n" @ONLY)
target_include_directories(seamline_mcp PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
