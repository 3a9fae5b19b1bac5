# Add sources with target_sources(workloads PRIVATE ...).
