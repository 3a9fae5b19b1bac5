pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)

file(GLOB sources CONFIGURE_DEPENDS kit/*.c standard/*.c)
add_library(workloads STATIC workload.c table.c ${sources})
target_include_directories(workloads PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(workloads PUBLIC poolbench::pools m PRIVATE PkgConfig::nettle)

add_subdirectory(experiments)
add_subdirectory(replay)

# `verify` compiles the workloads anew under ThreadSanitizer.
poolbench_runtime_files(
  runtime-workloads src/workloads ${CMAKE_CURRENT_SOURCE_DIR} workload.[ch] table.c *.inc kit/*.[ch]
  standard/*.[ch] experiments/*.[ch] replay/*.[ch])

if(POOLBENCH_TESTS)
  add_subdirectory(tests)
endif()
