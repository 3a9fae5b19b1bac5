# Each peer is a plug-in in runtime/peers/, built when its library is found. peers.ini beside them
# names every peer, built or not, so that `list` can say how to get a missing one.
option(POOLBENCH_ALL_PEERS "Also build the slow ones: rayon and taskflow" OFF)

set(include_flags -I${CMAKE_CURRENT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/pools/include)
add_custom_target(peers ALL)
include(Toolchains.cmake)

macro(declare_peer name text packages)
  set(peer ${name})
  set(summary "${text}")
  string(APPEND manifest "[${name}]\nsummary=${text}\n"
         "get=run scripts/build --peers, which installs ${packages}\n\n")
endmacro()

# Builds the peer last declared.
function(add_peer source)
  cmake_parse_arguments(PARSE_ARGV 1 with "" "VERSION" "LIBRARIES")
  add_library(peer-${peer} MODULE ${source})
  target_compile_options(peer-${peer} PRIVATE ${include_flags})
  target_compile_definitions(peer-${peer} PRIVATE PEER_SUMMARY="${summary}"
                                                  PEER_VERSION="${with_VERSION}")
  target_link_libraries(peer-${peer} PRIVATE ${with_LIBRARIES} Threads::Threads)
  # Threads that outlive their pool must not outlive their code.
  target_link_options(peer-${peer} PRIVATE LINKER:-z,nodelete,--exclude-libs,ALL)
  set_target_properties(peer-${peer} PROPERTIES PREFIX "" OUTPUT_NAME ${peer})
  poolbench_runtime_target(peer-${peer} peers)
  add_dependencies(peers peer-${peer})
endfunction()

function(add_openmp_peer)
  poolbench_openmp_target(
    peer-${peer} ${peer} ${POOLBENCH_RUNTIME}/peers/${peer}.so ${CMAKE_CURRENT_SOURCE_DIR}/openmp.c
    -shared -fPIC -fvisibility=hidden -Wl,-z,nodelete ${include_flags} "-DPEER_NAME=\"${peer}\""
    "-DPEER_SUMMARY=\"${summary}\"")
  add_dependencies(peers peer-${peer})
endfunction()

declare_peer(tbb "oneTBB: a task arena and a task group" libtbb-dev)
pkg_check_modules(tbb QUIET IMPORTED_TARGET GLOBAL tbb>=2021.5)
if(tbb_FOUND)
  add_peer(tbb.cpp LIBRARIES PkgConfig::tbb)
endif()

declare_peer(gomp "OpenMP tasks and loops on libgomp" gcc)
if(POOLBENCH_OPENMP_gomp)
  add_openmp_peer()
endif()

declare_peer(llvm-omp "OpenMP tasks and loops on libomp from LLVM" "clang and libomp-dev")
if(POOLBENCH_OPENMP_llvm-omp)
  add_openmp_peer()
endif()

declare_peer(libuv "the work queue of libuv and Node.js" libuv1-dev)
pkg_check_modules(libuv QUIET IMPORTED_TARGET GLOBAL libuv)
if(libuv_FOUND)
  add_peer(libuv.c LIBRARIES PkgConfig::libuv)
endif()

declare_peer(glib "GLib: an exclusive GThreadPool" libglib2.0-dev)
pkg_check_modules(gthread QUIET IMPORTED_TARGET GLOBAL glib-2.0>=2.72)
if(gthread_FOUND AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_peer(glib.c LIBRARIES PkgConfig::gthread)
endif()

declare_peer(rayon "Rayon: scopes, join and parallel iterators" "cargo and librust-rayon-dev")
if(POOLBENCH_RAYON_VERSION)
  poolbench_cargo_target(rayon-crate ${CMAKE_CURRENT_SOURCE_DIR}/rayon libpoolbench_rayon.a archive)
  add_peer(rayon/descriptor.c VERSION ${POOLBENCH_RAYON_VERSION} LIBRARIES ${archive} ${CMAKE_DL_LIBS} m)
  add_dependencies(peer-rayon rayon-crate)
endif()

declare_peer(pthreadpool "pthreadpool: parallel loops only" libpthreadpool-dev)
find_library(POOLBENCH_PTHREADPOOL pthreadpool)
if(POOLBENCH_PTHREADPOOL)
  execute_process(COMMAND dpkg-query --show --showformat=\${Version} libpthreadpool-dev
                  OUTPUT_VARIABLE package_version ERROR_QUIET)
  if(NOT package_version)
    set(package_version unknown)
  endif()
  add_peer(pthreadpool.c VERSION ${package_version} LIBRARIES ${POOLBENCH_PTHREADPOOL})
endif()

declare_peer(taskflow "Taskflow: asynchronous tasks and task groups"
             "taskflow from conda-forge if micromamba is set up")
if(POOLBENCH_ALL_PEERS)
  find_path(POOLBENCH_TASKFLOW taskflow/core/task_group.hpp
            HINTS ${PROJECT_SOURCE_DIR}/build/taskflow/include)
  if(POOLBENCH_TASKFLOW)
    add_peer(taskflow.cpp)
    target_include_directories(peer-taskflow SYSTEM PRIVATE ${POOLBENCH_TASKFLOW})
  else()
    message(STATUS "Skipping the taskflow peer: Taskflow 4 is not in build/taskflow")
  endif()
endif()

file(CONFIGURE OUTPUT ${POOLBENCH_RUNTIME}/peers/peers.ini CONTENT "${manifest}")
