target_sources(
  harness
  PRIVATE axis.c charts.c definition.c finding.c finding_cells.c finding_curves.c group.c library.c
          metric.c place.c plan.c section.c suite.c view.c)

poolbench_runtime_files(runtime-suites suites ${PROJECT_SOURCE_DIR}/workloads/suites *.ini)
