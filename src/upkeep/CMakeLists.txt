seamline_module(upkeep PUBLIC seamline_guard PRIVATE Boost::headers PkgConfig::re2 APART json_mistake.cpp)
