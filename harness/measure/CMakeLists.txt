target_sources(harness PRIVATE status.c)
target_link_libraries(harness PUBLIC workloads)
