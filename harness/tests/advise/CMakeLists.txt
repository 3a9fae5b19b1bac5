poolbench_mutation_test(trace seed.csv 0)
poolbench_unit_test(advise-traces SOURCES test_traces.c LIBRARIES harness)
poolbench_command_test(advise-reading test_reading.py)
poolbench_command_test(advise test_advice.py)
