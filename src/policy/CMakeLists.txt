seamline_module(policy PUBLIC seamline_base PRIVATE PkgConfig::re2)
