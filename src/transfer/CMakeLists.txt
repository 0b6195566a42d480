seamline_module(transfer PUBLIC seamline_memory PRIVATE PkgConfig::re2)
