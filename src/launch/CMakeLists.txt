seamline_module(launch PUBLIC seamline_base PRIVATE tomlplusplus::tomlplusplus APART codex.cpp)
