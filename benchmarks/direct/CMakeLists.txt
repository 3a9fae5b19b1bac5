# `ninja direct` builds a program into direct/ for each peer that was built. See docs/peers.md.
set(folder ${PROJECT_BINARY_DIR}/direct)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${folder})
file(MAKE_DIRECTORY ${folder})
add_custom_target(direct)

# These two call the library as a program that links it would.
foreach(program IN ITEMS inline-fib calls)
  string(REPLACE - _ source ${program}.c)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE workloads)
  add_dependencies(direct ${program})
endforeach()

add_library(direct-main OBJECT main.c)
target_include_directories(direct-main PUBLIC ${PROJECT_SOURCE_DIR}/pools/peers)
target_link_libraries(direct-main PUBLIC workloads)

# add_direct(PEER SOURCE LIBRARY...)
function(add_direct peer source)
  if(TARGET peer-${peer})
    add_executable(direct-${peer} ${source})
    target_link_libraries(direct-${peer} PRIVATE direct-main ${ARGN})
    set_target_properties(direct-${peer} PROPERTIES OUTPUT_NAME ${peer})
    add_dependencies(direct direct-${peer})
  endif()
endfunction()

add_direct(tbb tbb.cpp PkgConfig::tbb)
add_direct(libuv libuv.c PkgConfig::libuv)
add_direct(glib glib.c PkgConfig::gthread)
add_direct(pthreadpool pthreadpool.c ${POOLBENCH_PTHREADPOOL})

if(TARGET peer-taskflow)
  add_direct(taskflow taskflow.cpp)
  target_include_directories(direct-taskflow SYSTEM PRIVATE ${POOLBENCH_TASKFLOW})
endif()

if(TARGET peer-rayon)
  poolbench_cargo_target(direct-crate ${CMAKE_CURRENT_SOURCE_DIR}/rayon libdirect_rayon.a archive)
  add_direct(rayon "" ${archive} ${CMAKE_DL_LIBS})
  add_dependencies(direct-rayon direct-crate)
endif()

foreach(peer IN ITEMS gomp llvm-omp)
  if(TARGET peer-${peer})
    poolbench_openmp_target(
      direct-${peer} ${peer} ${folder}/${peer} ${CMAKE_CURRENT_SOURCE_DIR}/openmp.c
      -I${PROJECT_SOURCE_DIR}/pools/include -I${PROJECT_SOURCE_DIR}/pools/peers
      -I${PROJECT_SOURCE_DIR}/workloads $<TARGET_OBJECTS:direct-main> $<TARGET_FILE:workloads>)
    add_custom_command(OUTPUT ${folder}/${peer} APPEND DEPENDS direct-main
                              $<TARGET_OBJECTS:direct-main> workloads)
    add_dependencies(direct direct-${peer})
  endif()
endforeach()
