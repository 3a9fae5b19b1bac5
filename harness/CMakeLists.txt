pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0 gio-2.0)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

# The supervisor's code. Each folder adds its own files.
add_library(harness OBJECT)
target_include_directories(harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(harness PUBLIC poolbench::pools PkgConfig::glib PkgConfig::jansson m)

foreach(folder IN ITEMS support source measure analyze suite report compare advise explore verify cli)
  add_subdirectory(${folder})
endforeach()

if(POOLBENCH_TESTS)
  foreach(folder IN ITEMS measure analyze suite report compare advise explore verify)
    add_subdirectory(tests/${folder})
  endforeach()
endif()
