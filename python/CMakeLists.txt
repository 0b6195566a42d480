# The Python module. `make build` needs none of this, so it is left out where Python is missing.
if(SKBUILD)
  set(needed REQUIRED)
endif()
find_package(Python 3.11 QUIET ${needed} COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  return()
endif()
find_package(pybind11 2.10 QUIET ${needed} CONFIG)
if(NOT pybind11_FOUND)
  return()
endif()

pybind11_add_module(seamline_python MODULE NO_EXTRAS module.cpp)
target_link_libraries(seamline_python PRIVATE seamline_library)
target_link_options(seamline_python PRIVATE LINKER:--exclude-libs,ALL)

# With the build's python/ folder on PYTHONPATH, `import seamline` works without a wheel.
set(package ${CMAKE_CURRENT_BINARY_DIR}/seamline)
set_target_properties(seamline_python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS seamline/*.py seamline/*.pyi)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS seamline_python DESTINATION seamline COMPONENT python)
  install(TARGETS seamline DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
