add_executable(poolbench main.c)
target_link_libraries(poolbench PRIVATE harness)
target_compile_definitions(harness PUBLIC POOLBENCH_VERSION="${PROJECT_VERSION}")
set_target_properties(poolbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
