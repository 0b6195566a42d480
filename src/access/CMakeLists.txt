seamline_module(access PUBLIC seamline_audit)
