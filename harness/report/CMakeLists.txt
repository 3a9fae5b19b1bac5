target_sources(harness PRIVATE chart.c escape.c)
