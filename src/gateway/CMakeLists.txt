seamline_module(gateway PUBLIC seamline_guard seamline_identity PRIVATE spdlog::spdlog)
