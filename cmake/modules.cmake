# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

# The program, the shared library and the Python module share their objects. Hidden symbols keep
# the library's interface small, and let the compiler inline as it would in a program.
add_compile_options(-fvisibility=hidden -fvisibility-inlines-hidden)
if(SEAMLINE_BUILD_SHARED)
  add_compile_options(-fPIC)
endif()

# seamline_module(<name> [PUBLIC <libraries>] [PRIVATE <libraries>])
# Builds the current folder's sources as the static library seamline_<name>.
function(seamline_module name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(NOT sources)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  endif()
  add_library(seamline_${name} STATIC ${sources})
  target_include_directories(seamline_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(seamline_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  target_precompile_headers(seamline_${name} REUSE_FROM common_headers)
endfunction()

# seamline_embed(<module> <file>...)
# Lets the module write `#include "<file>.inc"` where a string literal with that file's text goes.
function(seamline_embed name)
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    file(CONFIGURE OUTPUT embedded/${file}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  endforeach()
  target_include_directories(seamline_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
