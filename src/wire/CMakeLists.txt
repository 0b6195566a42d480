seamline_module(wire PUBLIC seamline_guard)
