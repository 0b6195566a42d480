seamline_module(tools PUBLIC seamline_history PRIVATE PkgConfig::re2 yaml-cpp pugixml::pugixml)
seamline_embed(tools data/catalogue.txt data/programs.txt data/packages.txt)
