seamline_module(chat_memory PUBLIC seamline_ledger seamline_memory PRIVATE PkgConfig::re2)
