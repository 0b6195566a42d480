seamline_module(gateway PUBLIC seamline_net seamline_wire PRIVATE spdlog::spdlog)
