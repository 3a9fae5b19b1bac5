include(Cases.cmake)
poolbench_unit_test(explore-token SOURCES test_token.c fuzz_token.c
                    ${PROJECT_SOURCE_DIR}/harness/explore/search/token.c)
target_include_directories(test-explore-token PRIVATE ${PROJECT_SOURCE_DIR}/harness)
poolbench_command_test(explore-findings test_findings.py)
