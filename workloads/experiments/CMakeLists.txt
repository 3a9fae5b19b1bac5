target_sources(workloads PRIVATE open_loop.c)
