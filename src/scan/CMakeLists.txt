seamline_module(scan PUBLIC seamline_ledger seamline_tools PRIVATE ICU::uc)
seamline_embed(scan words/en.txt words/zh.txt)
