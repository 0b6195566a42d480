seamline_module(recall PUBLIC seamline_memory)
