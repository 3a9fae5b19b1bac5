add_library(workload-test-support STATIC support.c faulty_pool.c)
target_link_libraries(workload-test-support PUBLIC workloads PkgConfig::cmocka)

foreach(name IN ITEMS histogram tally needs answers faults observer peers)
  poolbench_unit_test(workloads-${name} SOURCES test_${name}.c LIBRARIES workload-test-support)
endforeach()

add_dependencies(test-workloads-peers peers)
target_link_libraries(test-workloads-peers PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(test-workloads-peers PRIVATE PEERS="${POOLBENCH_RUNTIME}/peers")
if(POOLBENCH_SANITIZER)
  # The peers' libraries are not instrumented, and keep their threads and memory to the end.
  set_tests_properties(workloads-peers PROPERTIES DISABLED ON)
endif()
