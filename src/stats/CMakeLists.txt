seamline_module(stats PUBLIC seamline_upkeep)
