seamline_module(library PUBLIC seamline_guard PRIVATE seamline_config)
target_include_directories(seamline_library PUBLIC ${PROJECT_SOURCE_DIR}/include)

if(NOT SEAMLINE_BUILD_SHARED)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(CONFIGURE OUTPUT shared.cpp CONTENT "")
add_library(seamline_shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/shared.cpp)
target_link_libraries(seamline_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,seamline_library>)
target_link_options(seamline_shared PRIVATE
  LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_features(seamline_shared INTERFACE cxx_std_20)
# Structs may grow with each minor version, so that is part of the library's name.
set_target_properties(seamline_shared PROPERTIES
  OUTPUT_NAME seamline
  EXPORT_NAME seamline
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/seamline)
write_basic_package_version_file(seamlineConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS seamline_shared EXPORT seamline
  LIBRARY COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/seamline TYPE INCLUDE COMPONENT library)
install(EXPORT seamline FILE seamlineConfig.cmake NAMESPACE seamline::
  DESTINATION ${package_folder} COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/seamlineConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT library)
