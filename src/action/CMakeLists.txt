seamline_module(action PUBLIC seamline_history PRIVATE yaml-cpp pugixml::pugixml)
seamline_embed(action words/en.txt words/zh.txt words/coding.txt)
