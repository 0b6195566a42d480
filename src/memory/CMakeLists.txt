seamline_module(memory PUBLIC seamline_access)
