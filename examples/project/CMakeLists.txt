cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES C CXX)

set(POOLBENCH_GIT_URL "" CACHE STRING "Fetch poolbench from here, and do not look for it")
if(POOLBENCH_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(poolbench GIT_REPOSITORY ${POOLBENCH_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(poolbench)
else()
  find_package(poolbench REQUIRED)
endif()

enable_testing()

# Using poolbench's pools, from C and from C++.
add_executable(sum_squares sum_squares.c)
target_link_libraries(sum_squares PRIVATE poolbench::pools)
add_test(NAME sum_squares COMMAND sum_squares)

add_executable(fib fib.cpp)
target_link_libraries(fib PRIVATE poolbench::pools)
add_test(NAME fib COMMAND fib)

# Checking a pool of your own. A fetched poolbench has the program only with -DPOOLBENCH_HARNESS=ON.
if(poolbench_HAS_PROGRAM OR POOLBENCH_HARNESS)
  poolbench_add_verify_test(NAME my_pool SOURCES adapter.c my_pool/my_pool.c
                            INCLUDE_DIRECTORIES my_pool CFLAGS -DNDEBUG BUDGET 3)
else()
  message(STATUS "my_pool will not be verified: this poolbench is the library alone")
endif()
