seamline_module(upkeep PUBLIC seamline_guard PRIVATE Boost::headers APART json_mistake.cpp)
