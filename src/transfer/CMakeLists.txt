seamline_module(transfer PUBLIC seamline_guard PRIVATE PkgConfig::re2)
