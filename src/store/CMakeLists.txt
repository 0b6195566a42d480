pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq>=14)
seamline_module(store PUBLIC seamline_base PRIVATE SQLite::SQLite3 PkgConfig::libpq PkgConfig::re2)

# The scripts run in the order of their names.
file(GLOB migrations CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} migrations/*.sql)
seamline_embed(store ${migrations})
list(TRANSFORM migrations REPLACE ".+" "#include \"\\0.inc\"\n,\n")
string(JOIN "" includes ${migrations})
file(CONFIGURE OUTPUT embedded/migrations.inc CONTENT "@includes@" @ONLY)
