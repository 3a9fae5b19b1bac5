# Beside the program, so that they find the same runtime folder.
add_executable(chart-gallery gallery.c)
add_executable(made-up-run made_up_run.c)
foreach(tool IN ITEMS chart-gallery made-up-run)
  target_link_libraries(${tool} PRIVATE harness)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

poolbench_unit_test(report-charts SOURCES test_charts.c LIBRARIES harness)
poolbench_unit_test(report-findings SOURCES test_findings.c LIBRARIES harness)
poolbench_command_test(report-command test_command.py)
poolbench_command_test(report-environment test_environment.py)
poolbench_command_test(report-browser test_browser.py)
