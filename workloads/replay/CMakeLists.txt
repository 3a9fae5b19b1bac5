target_sources(workloads PRIVATE replay.c script.c)
