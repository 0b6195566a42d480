find_library(CCTZ cctz REQUIRED)
seamline_module(base
  PUBLIC fmt::fmt tl::expected Threads::Threads
  PRIVATE OpenSSL::Crypto ICU::uc simdjson::simdjson ${CCTZ})
