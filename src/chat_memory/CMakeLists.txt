seamline_module(chat_memory PUBLIC seamline_history seamline_memory PRIVATE PkgConfig::re2)
