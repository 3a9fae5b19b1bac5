target_sources(harness PRIVATE curve.c distribution.c sequential.c stats.c)
