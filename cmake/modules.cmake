# Designated initialisers leave members at their defaults on purpose. GCC takes joined sources for
# headers, and a loop over a view for a dangling reference.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wno-dangling-reference>")

# The program, the shared library and the Python module share their objects. Hidden symbols keep
# the library's interface small, and let the compiler inline as it would in a program.
add_compile_options(-fvisibility=hidden -fvisibility-inlines-hidden)
if(SEAMLINE_BUILD_SHARED)
  add_compile_options(-fPIC)
endif()

# seamline_join(<name> <variable>)
# Replaces a list of sources with one that includes them all, which compiles in a third of the time.
# CMake's own unity files hold absolute paths, and so never hit a compiler cache in another checkout.
function(seamline_join name variable)
  if(NOT SEAMLINE_JOIN_SOURCES)
    return()
  endif()
  set(includes "")
  foreach(source IN LISTS ${variable})
    file(RELATIVE_PATH path ${CMAKE_CURRENT_BINARY_DIR} ${source})
    string(APPEND includes "#include \"${path}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}_joined.cpp CONTENT "@includes@" @ONLY)
  set(${variable} ${CMAKE_CURRENT_BINARY_DIR}/${name}_joined.cpp PARENT_SCOPE)
endfunction()

# seamline_module(<name> [PUBLIC <libraries>] [PRIVATE <libraries>] [APART <sources>])
# Builds the current folder's sources as the static library seamline_<name>. Those that include a
# large library are compiled APART from the rest.
function(seamline_module name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE;APART" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  foreach(source IN LISTS ARG_APART ITEMS main.cpp)
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  endforeach()
  seamline_join(${name} sources)
  add_library(seamline_${name} STATIC ${sources} ${ARG_APART})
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
