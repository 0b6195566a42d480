find_library(STEMMER stemmer REQUIRED)
seamline_module(language
  PUBLIC seamline_base
  PRIVATE Boost::url ICU::uc PkgConfig::psl PkgConfig::re2 ${STEMMER}
  APART hosts.cpp)
seamline_embed(language words/en.txt words/zh.txt words/hosts.txt)
