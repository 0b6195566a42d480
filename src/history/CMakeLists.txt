seamline_module(history PUBLIC seamline_audit)
