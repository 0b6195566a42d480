seamline_module(guard PUBLIC seamline_action seamline_chat_memory seamline_wire PRIVATE yaml-cpp)
seamline_embed(guard notices/en.yaml notices/zh.yaml)
