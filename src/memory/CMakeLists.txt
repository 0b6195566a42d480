find_library(STEMMER stemmer REQUIRED)
seamline_module(memory PUBLIC seamline_access PRIVATE ${STEMMER})
seamline_embed(memory words/en.txt words/zh.txt)
