poolbench_unit_test(support SOURCES test_support.c LIBRARIES harness)
poolbench_unit_test(results SOURCES test_results.c LIBRARIES harness)

function(mutation_test name seed_file seed_a_line)
  poolbench_unit_test(${name}-mutants SOURCES mutate_seed.c fuzz_${name}.c LIBRARIES harness)
  target_compile_definitions(
    test-${name}-mutants PRIVATE SEED_FILE="${CMAKE_CURRENT_SOURCE_DIR}/${seed_file}"
                                 SEED_A_LINE=${seed_a_line})
endfunction()
mutation_test(lists lists.txt 1)
mutation_test(stored format-1/results.json 0)

poolbench_command_test(run test_run.py)
poolbench_command_test(run-faults test_faults.py)
poolbench_command_test(long-runs test_long_runs.py)

# The tests compile it through --source. This holds it to the project's warnings.
add_library(moody-pool OBJECT moody_pool.c)
target_link_libraries(moody-pool PRIVATE poolbench::pools)
