seamline_module(store PUBLIC seamline_base PRIVATE SQLite::SQLite3)
file(GLOB migrations CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} migrations/*.sql)
seamline_embed(store ${migrations})
