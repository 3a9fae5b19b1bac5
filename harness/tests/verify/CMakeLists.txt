poolbench_unit_test(verify-parsers SOURCES test_parsers.c LIBRARIES harness)
poolbench_command_test(verify-own-pool test_own_pool.py)
poolbench_command_test(verify-designs test_designs.py)
poolbench_command_test(verify-corpus test_corpus.py)
