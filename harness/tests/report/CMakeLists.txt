# Beside the program, so that it finds the same runtime folder.
add_executable(chart-gallery gallery.c)
target_link_libraries(chart-gallery PRIVATE harness)
set_target_properties(chart-gallery PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
