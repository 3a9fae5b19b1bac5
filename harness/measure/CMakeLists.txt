pkg_check_modules(benchmark REQUIRED IMPORTED_TARGET benchmark>=1.7.1)
find_library(POOLBENCH_LIBCSV csv REQUIRED)

set(shared_with_child describe.c percentiles.c status.c)

target_sources(
  harness
  PRIVATE ${shared_with_child}
          cell.c
          choice.c
          document.c
          journal.c
          machine.c
          merge.c
          request.c
          results.c
          rounds.c
          sample.c
          sampler.c
          selection.c
          spreadsheet.c
          store.c
          summary.c)
target_link_libraries(harness PUBLIC workloads ${POOLBENCH_LIBCSV})

# The child has no GLib. Plug-ins may call the pool library in it.
add_executable(
  poolbench-sample
  ${shared_with_child}
  child/audit.c
  child/channel.c
  child/main.c
  child/measurement.c
  child/room.c
  child/timing_loop.cpp
  child/usage.c)
target_include_directories(poolbench-sample PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(poolbench-sample PRIVATE workloads PkgConfig::benchmark PkgConfig::jansson
                                               ${CMAKE_DL_LIBS})
set_target_properties(poolbench-sample PROPERTIES ENABLE_EXPORTS ON)
poolbench_runtime_target(poolbench-sample "")

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
if(POOLBENCH_SANITIZER)
  string(APPEND flags " -fsanitize=${POOLBENCH_SANITIZER}")
endif()
set(record ${CMAKE_CURRENT_BINARY_DIR}/record/build_record.h)
add_custom_target(
  build-record
  COMMAND
    ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${record}
    "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" "-DFLAGS=${flags}"
    -DBENCHMARK=${benchmark_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/build_record.cmake
  BYPRODUCTS ${record}
  VERBATIM)
add_dependencies(harness build-record poolbench-sample)
target_include_directories(harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/record)
