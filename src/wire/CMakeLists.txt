seamline_module(wire PUBLIC seamline_history)
