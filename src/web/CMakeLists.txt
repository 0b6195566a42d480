seamline_module(web PUBLIC seamline_guard seamline_net PRIVATE seamline_api APART files.cpp)

find_program(NODE_PROGRAM node REQUIRED)
find_program(NPM_PROGRAM npm REQUIRED)

# Packages go into the build tree, so that building leaves the sources as they were.
set(panel ${PROJECT_SOURCE_DIR}/panel)
set(staged ${CMAKE_CURRENT_BINARY_DIR}/panel)
add_custom_command(
  OUTPUT ${staged}/node_modules/.package-lock.json
  DEPENDS ${panel}/package.json ${panel}/package-lock.json
  COMMAND ${CMAKE_COMMAND} -E make_directory ${staged}
  COMMAND ${CMAKE_COMMAND} -E copy ${panel}/package.json ${panel}/package-lock.json ${staged}
  COMMAND ${CMAKE_COMMAND} -E chdir ${staged} ${NPM_PROGRAM} ci --omit=dev --ignore-scripts
          --prefer-offline --no-audit --no-fund --loglevel=error
  COMMENT "Installing the panel's packages"
  VERBATIM)

file(GLOB_RECURSE panel_sources CONFIGURE_DEPENDS ${panel}/src/*)
add_custom_command(
  OUTPUT ${staged}/files.inc
  DEPENDS ${panel_sources} ${panel}/build.mjs ${panel}/tsconfig.json
          ${staged}/node_modules/.package-lock.json
  COMMAND ${NODE_PROGRAM} ${panel}/build.mjs ${staged}
  COMMENT "Bundling the panel"
  VERBATIM)

# clang-tidy needs the generated file too, and builds this target alone to get it.
add_custom_target(panel DEPENDS ${staged}/files.inc)
add_dependencies(seamline_web panel)
set_source_files_properties(files.cpp PROPERTIES
  OBJECT_DEPENDS ${staged}/files.inc INCLUDE_DIRECTORIES ${staged})
