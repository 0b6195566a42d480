seamline_module(net
  PUBLIC seamline_base Boost::headers
  PRIVATE OpenSSL::SSL spdlog::spdlog)
