poolbench_unit_test(support SOURCES test_support.c LIBRARIES harness)
poolbench_unit_test(results SOURCES test_results.c LIBRARIES harness)

poolbench_mutation_test(lists lists.txt 1)
poolbench_mutation_test(stored format-1/results.json 0)

poolbench_command_test(run test_run.py)
poolbench_command_test(run-faults test_faults.py)
poolbench_command_test(run-environment test_environment.py)
poolbench_command_test(long-runs test_long_runs.py)

# The tests compile it through --source. This holds it to the project's warnings.
add_library(moody-pool OBJECT moody_pool.c)
target_link_libraries(moody-pool PRIVATE poolbench::pools)
