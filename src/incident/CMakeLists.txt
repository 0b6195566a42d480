seamline_module(incident
  PUBLIC seamline_guard
  PRIVATE ICU::uc simdjson::simdjson
  APART log_parser.cpp)
seamline_embed(incident words/en.txt words/zh.txt)
