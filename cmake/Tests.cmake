pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Debian's own Python comes first: it is the one that sees python3-scipy.
find_program(POOLBENCH_PYTHON python3 HINTS /usr/bin REQUIRED)

# poolbench_unit_test(NAME SOURCES ... LIBRARIES ...) is a cmocka program, with a time limit.
function(poolbench_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${test_SOURCES})
  target_link_libraries(test-${name} PRIVATE PkgConfig::cmocka ${test_LIBRARIES})
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 LABELS unit)
endfunction()

# poolbench_command_test(NAME FILE) is a Python unittest file that drives the program as users do.
function(poolbench_command_test name file)
  add_test(NAME ${name} COMMAND ${POOLBENCH_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set(environment
      POOLBENCH=${PROJECT_BINARY_DIR}/poolbench POOLBENCH_SOURCE=${PROJECT_SOURCE_DIR}
      PYTHONPATH=${PROJECT_SOURCE_DIR}/harness/tests XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS command ENVIRONMENT "${environment}")
endfunction()

# poolbench_mutation_test(NAME SEED_FILE SEED_A_LINE) feeds seeded mutants of a file, or of each of
# its lines, to the fuzz target in fuzz_NAME.c.
function(poolbench_mutation_test name seed_file seed_a_line)
  poolbench_unit_test(${name}-mutants LIBRARIES harness
                      SOURCES ${PROJECT_SOURCE_DIR}/harness/tests/mutate_seed.c fuzz_${name}.c)
  target_compile_definitions(
    test-${name}-mutants PRIVATE SEED_FILE="${CMAKE_CURRENT_SOURCE_DIR}/${seed_file}"
                                 SEED_A_LINE=${seed_a_line})
endfunction()
