seamline_module(action PUBLIC seamline_tools PRIVATE PkgConfig::re2)
