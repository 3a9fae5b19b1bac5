poolbench_unit_test(analyze-edges SOURCES test_edges.c LIBRARIES harness)
poolbench_unit_test(analyze-coverage SOURCES test_coverage.c noise.c LIBRARIES harness)
poolbench_unit_test(analyze-reference SOURCES test_reference.c LIBRARIES harness)
target_compile_definitions(test-analyze-reference
                           PRIVATE REFERENCE_FILE="${CMAKE_CURRENT_SOURCE_DIR}/reference.json")
