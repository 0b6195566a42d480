seamline_module(config PUBLIC seamline_policy PRIVATE tomlplusplus::tomlplusplus)
seamline_embed(config starter.toml)
