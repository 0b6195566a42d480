seamline_module(incident PUBLIC seamline_guard PRIVATE ICU::uc)
