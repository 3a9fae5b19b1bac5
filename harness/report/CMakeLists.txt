target_sources(
  harness
  PRIVATE # Charts
          axis.c canvas.c chart.c draw.c layout_heat_map.c layout_plane.c layout_rows.c
          layout_timeline.c legend.c lettering.c
          # The page
          command.c contents.c findings.c page.c report.c section_advice.c section_cells.c
          section_comparison.c section_run.c section_timelines.c section_trend.c section_verification.c
          section_workloads.c survey.c svg.c
          # Text and files
          chrome_trace.c file_names.c names.c quantity.c)

poolbench_runtime_files(chart-scripts charts ${PROJECT_SOURCE_DIR}/scripts/charts *.gp)
poolbench_runtime_files(page-files page ${CMAKE_CURRENT_SOURCE_DIR}/page *.css *.js)
add_dependencies(harness chart-scripts page-files)
