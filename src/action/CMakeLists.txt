seamline_module(action PUBLIC seamline_tools)
