seamline_module(clients PUBLIC seamline_policy PRIVATE PkgConfig::re2 yaml-cpp)
seamline_embed(clients profiles.yaml)
