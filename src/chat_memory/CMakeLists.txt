seamline_module(chat_memory PUBLIC seamline_ledger seamline_recall PRIVATE PkgConfig::re2)
