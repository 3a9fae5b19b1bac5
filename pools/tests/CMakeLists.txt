add_library(pools_testing STATIC support.c)
target_include_directories(pools_testing PUBLIC ..)
target_link_libraries(pools_testing PUBLIC poolbench::pools PkgConfig::cmocka)

foreach(name IN ITEMS contract fork_join elastic designs adaptive plugin options)
  poolbench_unit_test(pools-${name} SOURCES test_${name}.c LIBRARIES pools_testing)
endforeach()
poolbench_unit_test(pools-failures SOURCES test_failures.c LIBRARIES pools_testing)
target_link_options(test-pools-failures PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=mmap,--wrap=pthread_create)
target_sources(test-pools-options PRIVATE fuzz_options.c)
