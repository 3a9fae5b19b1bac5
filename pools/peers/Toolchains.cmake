# The compilers that peers need beside the project's own. benchmarks/direct uses them too.

# Each OpenMP runtime is at its best under its own compiler, whichever builds the rest. Sets
# POOLBENCH_OPENMP_<runtime> to the command, or to nothing.
function(find_openmp runtime compiler flag)
  if(POOLBENCH_OPENMP_${runtime})
    return()
  endif()
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/openmp-probe)
  file(WRITE ${probe}.c "#include <omp.h>\nint main(void) { return omp_in_parallel(); }\n")
  execute_process(COMMAND ${compiler} ${flag} ${probe}.c -o ${probe} RESULT_VARIABLE status
                  OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0 AND NOT CMAKE_CROSSCOMPILING)
    set(POOLBENCH_OPENMP_${runtime} ${compiler} ${flag} CACHE INTERNAL "")
  endif()
endfunction()
find_openmp(gomp gcc -fopenmp)
find_openmp(llvm-omp clang -fopenmp=libomp)

# poolbench_openmp_target(TARGET RUNTIME OUTPUT SOURCE ARGUMENT...) compiles and links one file.
function(poolbench_openmp_target target runtime output source)
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${target}.d)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${POOLBENCH_OPENMP_${runtime}} -std=c11 -D_GNU_SOURCE -O2 -Wall -Wextra
            -Wno-missing-field-initializers -MMD -MF ${depfile} -o ${output} ${source} ${ARGN}
    DEPENDS ${source}
    DEPFILE ${depfile}
    VERBATIM)
  add_custom_target(${target} DEPENDS ${output})
endfunction()

# Rayon builds offline, from the crates that Debian installs. Sets POOLBENCH_RAYON_VERSION if it can.
set(POOLBENCH_CRATES /usr/share/cargo/registry CACHE PATH "A folder of unpacked crates, with rayon")
unset(POOLBENCH_RAYON_VERSION CACHE)
if(POOLBENCH_ALL_PEERS)
  find_program(POOLBENCH_CARGO cargo HINTS /usr/bin)
  find_program(POOLBENCH_RUSTC rustc HINTS /usr/bin)
  file(GLOB crate ${POOLBENCH_CRATES}/rayon-[0-9]*)
  if(POOLBENCH_CARGO AND POOLBENCH_RUSTC AND crate MATCHES "rayon-([0-9.]+)$")
    set(POOLBENCH_RAYON_VERSION ${CMAKE_MATCH_1} CACHE INTERNAL "")
  else()
    message(STATUS "Skipping the rayon peer: it needs cargo and librust-rayon-dev")
  endif()
endif()

# poolbench_cargo_target(TARGET FOLDER PRODUCT VARIABLE) builds the crate in FOLDER, and sets VARIABLE
# to the path of its PRODUCT. It builds a copy, since cargo writes a lock file beside the manifest.
function(poolbench_cargo_target target folder product variable)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${target}.dir)
  set(output ${copy}/target/release/${product})
  file(GLOB sources ${folder}/Cargo.toml ${folder}/*.rs)
  file(CONFIGURE OUTPUT ${copy}/home/config.toml CONTENT
       "[source.crates-io]\nreplace-with = 'local'\n[source.local]\ndirectory = '${POOLBENCH_CRATES}'\n")
  # In a plug-in, Rayon would pay a call at each use of a thread-local variable, which a Rust program
  # does not. The flag that spares it is not stable, hence RUSTC_BOOTSTRAP.
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${copy}
    COMMAND ${CMAKE_COMMAND} -E env CARGO_HOME=${copy}/home CARGO_TARGET_DIR=${copy}/target
            RUSTC=${POOLBENCH_RUSTC} RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Ztls-model=initial-exec
            ${POOLBENCH_CARGO} build --release --offline --quiet
    WORKING_DIRECTORY ${copy}
    DEPENDS ${sources}
    VERBATIM)
  add_custom_target(${target} DEPENDS ${output})
  set(${variable} ${output} PARENT_SCOPE)
endfunction()
