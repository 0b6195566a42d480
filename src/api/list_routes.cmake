# Writes to OUTPUT a line ROUTES(name) for each function `Routes name_routes()` in FOLDER, so that
# a new file of routes is served and documented without being listed anywhere.
file(GLOB sources ${FOLDER}/*.cpp)
set(lines "")
foreach(source IN LISTS sources)
  file(STRINGS ${source} definitions REGEX "^Routes [a-z_]+_routes\\(\\) {")
  foreach(definition IN LISTS definitions)
    string(REGEX MATCH "^Routes ([a-z_]+)_routes" found "${definition}")
    string(APPEND lines "ROUTES(${CMAKE_MATCH_1})\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${lines}")
