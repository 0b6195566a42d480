seamline_module(policy PUBLIC seamline_base PRIVATE PkgConfig::re2)
seamline_embed(policy words/en.txt words/zh.txt)
