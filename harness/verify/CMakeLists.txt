pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw)
target_link_libraries(harness PUBLIC PkgConfig::libdw)
target_sources(
  harness
  PRIVATE build.c checker.c command.c engine.c locate.c mirror.c mutate.c mutation.c new.c output.c plan.c result.c
          sanitizer_report.c text.c token.c transcript.c visibility.c)

# By its versioned name, so that an installed program needs no development package.
pkg_check_modules(nettle REQUIRED nettle)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${nettle_LIBDIR}/libnettle.so
                OUTPUT_VARIABLE nettle_header)
string(REGEX MATCH "libnettle\\.so[.0-9]+" nettle_soname "${nettle_header}")
target_compile_definitions(harness PRIVATE WORKLOADS_LIBRARY="${nettle_soname}")

# The children's sources are shipped, and compiled for each engine by the user's compiler.
set(folders child scenarios threads stress tsan fences workloads cxx)
list(TRANSFORM folders APPEND /*.[ch] OUTPUT_VARIABLE patterns)
poolbench_runtime_files(runtime-verify src/verify ${CMAKE_CURRENT_SOURCE_DIR} c11_status.h
                        protocol.h records.h scenario.h ${patterns})
poolbench_runtime_files(runtime-child-protocol src/support ${PROJECT_SOURCE_DIR}/harness/support
                        child_protocol.h)
poolbench_runtime_files(runtime-skeleton . ${CMAKE_CURRENT_SOURCE_DIR} skeleton.c)

# They are compiled here too, only so that warnings and the linter reach them.
if(POOLBENCH_TESTS)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns} skeleton.c)
  add_library(verify-children OBJECT ${sources})
  target_include_directories(verify-children PRIVATE ${PROJECT_SOURCE_DIR}/harness)
  target_link_libraries(verify-children PRIVATE workloads)
endif()
