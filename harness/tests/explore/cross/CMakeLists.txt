# The library and `explore` with their tests, and without the supervisor, so that a cross-compiler
# needs nothing but libc and cmocka. benchmarks/explore/aarch64 builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(poolbench-cross VERSION 0.0.0 LANGUAGES C)
get_filename_component(root ../../../.. ABSOLUTE)

include(GNUInstallDirs)
include(${root}/cmake/Compiler.cmake)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
enable_testing()
include(${root}/cmake/Tests.cmake)

add_subdirectory(${root}/pools pools)
add_subdirectory(${root}/pools/tests pools/tests)
include(${root}/harness/explore/Library.cmake)
include(../Cases.cmake)

# The child that `verify` would compile, on each design's default options.
get_target_property(library_files pools_objects SOURCES)
list(TRANSFORM library_files PREPEND ${root}/pools/)
file(GLOB plain_files ${root}/harness/verify/scenarios/*.c ${root}/harness/verify/child/*.c)
list(FILTER plain_files EXCLUDE REGEX "/payload\\.c$")
include_directories(${root}/pools)
explore_child(explore-designs INSTRUMENTED ${library_files} ${root}/harness/verify/scenarios/payload.c
              PLAIN ${plain_files} ${root}/workloads/kit/needs.c)

file(GLOB designs RELATIVE ${root}/pools/designs ${root}/pools/designs/*)
list(FILTER designs EXCLUDE REGEX "\\.(h|md)$")
list(TRANSFORM designs REPLACE "\\.c$" "")
list(TRANSFORM designs REPLACE "_" "-")
foreach(design IN LISTS designs)
  # With `trap`, the records go to standard error.
  add_test(NAME explore-${design} COMMAND explore-designs design=${design} seed=1 schedules=1000 trap=1)
  set_tests_properties(
    explore-${design} PROPERTIES PASS_REGULAR_EXPRESSION "\ncovered\t.*\nend\t"
                                 FAIL_REGULAR_EXPRESSION "\n(finding|unchecked|refused)\t")
endforeach()
