add_library(
  pools
  core/activity.c
  core/backend.c
  core/cpus.c
  core/crew.c
  core/fork_join.c
  core/group.c
  core/heavy_fence.c
  core/monitor.c
  core/names.c
  core/numbers.c
  core/offer.c
  core/options.c
  core/options_format.c
  core/parking.c
  core/pool.c
  core/registry.c
  core/scheduler.c
  core/status.c
  core/tracker.c
  queues/chase_lev_deque.c
  queues/lane.c
  queues/split_deque.c
  queues/steal_ring.c
  designs/adaptive/adaptive.c
  designs/adaptive/join.c
  designs/adaptive/loop.c
  designs/adaptive/submit.c
  designs/adaptive/worker.c
  designs/array.c
  designs/bounded.c
  designs/busy_wait.c
  designs/chase_lev.c
  designs/elastic.c
  designs/inline.c
  designs/linked.c
  designs/mpmc.c
  designs/priority.c
  designs/ring.c
  designs/thread_per_task.c
  designs/work_stealing.c)
add_library(poolbench::pools ALIAS pools)
set_target_properties(pools PROPERTIES OUTPUT_NAME poolbench VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(
  pools
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pools PUBLIC Threads::Threads)

if(POOLBENCH_HARNESS)
  # `verify` compiles the library anew for each engine, and users' adapters include its headers.
  poolbench_runtime_files(runtime-pools src/pools ${CMAKE_CURRENT_SOURCE_DIR} include/*.h core/*.[ch]
                          queues/*.[ch] designs/*.[ch])
endif()
