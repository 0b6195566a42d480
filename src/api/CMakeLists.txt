seamline_module(api PUBLIC seamline_guard seamline_net)
