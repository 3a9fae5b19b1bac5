add_library(
  pools_objects OBJECT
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
  designs/adaptive/enter.c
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
target_include_directories(pools_objects PRIVATE include .)

function(add_pools_library target kind)
  add_library(${target} ${kind} $<TARGET_OBJECTS:pools_objects>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME poolbench EXPORT_NAME pools
                                             VERSION ${PROJECT_VERSION} SOVERSION 0)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PUBLIC Threads::Threads)
  set(installed_library ${target} PARENT_SCOPE)
endfunction()

# The program always links the library statically, so that it can be moved about on its own.
if(BUILD_SHARED_LIBS AND NOT POOLBENCH_HARNESS)
  add_pools_library(pools SHARED)
else()
  add_pools_library(pools STATIC)
  if(BUILD_SHARED_LIBS)
    add_pools_library(pools_shared SHARED)
  endif()
endif()
add_library(poolbench::pools ALIAS pools)
install(TARGETS ${installed_library} EXPORT poolbench-targets)

if(POOLBENCH_HARNESS)
  # `verify` compiles the library anew for each engine, and users' adapters include its headers.
  poolbench_runtime_files(runtime-pools src/pools ${CMAKE_CURRENT_SOURCE_DIR} include/*.h core/*.[ch]
                          queues/*.[ch] designs/*.[ch])
  if(POOLBENCH_TESTS)
    add_subdirectory(tests)
  endif()
endif()
