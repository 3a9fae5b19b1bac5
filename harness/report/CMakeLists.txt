target_sources(
  harness
  PRIVATE axis.c canvas.c chart.c draw.c escape.c layout_heat_map.c layout_plane.c layout_rows.c
          layout_timeline.c legend.c lettering.c names.c page.c quantity.c report.c
          section_comparison.c svg.c)

poolbench_runtime_files(chart-scripts charts ${PROJECT_SOURCE_DIR}/scripts/charts *.gp)
poolbench_runtime_files(page-files page ${CMAKE_CURRENT_SOURCE_DIR}/page *.css *.js)
add_dependencies(harness chart-scripts page-files)
