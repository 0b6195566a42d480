pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq>=14)
seamline_module(store PUBLIC seamline_base PRIVATE SQLite::SQLite3 PkgConfig::libpq)

# The scripts run in the order of their names.
foreach(database IN ITEMS sqlite postgres)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} migrations/${database}/*.sql)
  seamline_embed(store ${scripts})
  list(TRANSFORM scripts REPLACE ".+" "#include \"\\0.inc\"\n,\n")
  string(JOIN "" includes ${scripts})
  file(CONFIGURE OUTPUT embedded/${database}_migrations.inc CONTENT "@includes@" @ONLY)
endforeach()
