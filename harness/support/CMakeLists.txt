target_sources(harness PRIVATE error.c)
