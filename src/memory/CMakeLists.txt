seamline_module(memory PUBLIC seamline_access)
seamline_embed(memory words/en.txt words/zh.txt)
