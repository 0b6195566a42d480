seamline_module(api PUBLIC seamline_guard seamline_net)
foreach(module IN ITEMS seamline_incident seamline_upkeep seamline_outbound)
  if(TARGET ${module})
    target_link_libraries(seamline_api PUBLIC ${module})
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(route_list ${CMAKE_CURRENT_BINARY_DIR}/generated/routes.inc)
add_custom_command(
  OUTPUT ${route_list}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${route_list}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/list_routes.cmake
  DEPENDS ${sources} list_routes.cmake)
target_sources(seamline_api PRIVATE ${route_list})
target_include_directories(seamline_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
