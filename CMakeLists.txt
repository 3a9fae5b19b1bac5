cmake_minimum_required(VERSION 3.22)
project(
  poolbench
  VERSION 0.1.0
  DESCRIPTION "Benchmark and verify thread pools"
  LANGUAGES C)

# A project that pulls this one in gets the library alone, which needs only libc and pthreads.
option(POOLBENCH_HARNESS "Build the poolbench program" ${PROJECT_IS_TOP_LEVEL})
option(POOLBENCH_TESTS "Build the tests" OFF)
option(POOLBENCH_WERROR "Treat warnings as errors" OFF)
set(POOLBENCH_SANITIZER "" CACHE STRING "Build everything with -fsanitize=VALUE")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/PoolbenchVerify.cmake)
find_package(Threads REQUIRED)

if(POOLBENCH_HARNESS)
  enable_language(CXX)
  find_package(PkgConfig REQUIRED)
  include(cmake/Runtime.cmake)
  if(POOLBENCH_TESTS)
    enable_testing()
    include(cmake/Tests.cmake)
  endif()
endif()

add_subdirectory(pools)
if(POOLBENCH_HARNESS)
  set(BUILD_SHARED_LIBS OFF)
  add_subdirectory(pools/peers)
  add_subdirectory(workloads)
  add_subdirectory(benchmarks/direct EXCLUDE_FROM_ALL)
  add_subdirectory(harness)
endif()
add_subdirectory(packaging)
