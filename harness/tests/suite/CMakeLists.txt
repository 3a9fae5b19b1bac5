poolbench_unit_test(suite-reader SOURCES test_reader.c fuzz_suite.c LIBRARIES harness)
poolbench_unit_test(suite-findings SOURCES test_findings.c LIBRARIES harness)
foreach(test IN ITEMS test-suite-reader test-suite-findings)
  target_compile_definitions(${test} PRIVATE RUNTIME_FOLDER="${POOLBENCH_RUNTIME}")
endforeach()

poolbench_unit_test(suite-schedule SOURCES test_schedule.c LIBRARIES workloads)
poolbench_command_test(suite-command test_command.py)
poolbench_command_test(suite-experiments test_experiments.py)
