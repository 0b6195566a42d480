seamline_module(timeline PUBLIC seamline_guard)
