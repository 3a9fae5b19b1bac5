add_library(workloads STATIC kit/histogram.c)
target_include_directories(workloads PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(workloads PUBLIC poolbench::pools m)

add_subdirectory(experiments)
add_subdirectory(replay)

# `verify` compiles the workloads anew under ThreadSanitizer.
poolbench_runtime_files(
  runtime-workloads src/workloads ${CMAKE_CURRENT_SOURCE_DIR} workload.[ch] table.c kit/*.[ch]
  standard/*.[ch] experiments/*.[ch] experiments/*.inc replay/*.[ch] replay/*.inc)
