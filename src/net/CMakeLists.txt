seamline_module(net
  PUBLIC seamline_base Boost::headers
  PRIVATE Boost::url OpenSSL::SSL PkgConfig::zstd spdlog::spdlog ZLIB::ZLIB)
