add_library(
  pools
  core/status.c)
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
