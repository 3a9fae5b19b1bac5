# Small programs that run under the runtime alone, with no supervisor, and so under an emulator too.
set(folder ${CMAKE_CURRENT_LIST_DIR})
set(runtime_source ${folder}/../../explore)

set(wraps ${CMAKE_CURRENT_BINARY_DIR}/wraps.txt)
add_custom_command(
  OUTPUT ${wraps}
  COMMAND ${CMAKE_NM} -D --defined-only $<TARGET_FILE:explore> | sed -n "s/.* __wrap_/--wrap=/p" >
          ${wraps}
  DEPENDS explore
  VERBATIM)
add_custom_target(explore-wraps DEPENDS ${wraps})

# explore_child(NAME INSTRUMENTED ... PLAIN ...) is built as harness/explore/engine.c asks.
function(explore_child name)
  cmake_parse_arguments(PARSE_ARGV 1 child "" "" "INSTRUMENTED;PLAIN")
  add_library(${name}-instrumented OBJECT ${child_INSTRUMENTED})
  add_executable(${name} ${child_PLAIN} ${runtime_source}/start/main.c)
  foreach(target IN ITEMS ${name}-instrumented ${name})
    target_compile_options(${target} PRIVATE -O1 -UNDEBUG -U_FORTIFY_SOURCE -fno-sanitize=all
                                             -fno-omit-frame-pointer -fno-optimize-sibling-calls)
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:explore,INCLUDE_DIRECTORIES>)
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET default)
  endforeach()
  target_compile_options(
    ${name}-instrumented
    PRIVATE -fsanitize=thread -fno-builtin "SHELL:-include ${runtime_source}/prelude.h"
            "$<$<C_COMPILER_ID:GNU>:--param=tsan-distinguish-volatile=1;-Wno-tsan>"
            "$<$<C_COMPILER_ID:Clang>:SHELL:-mllvm -tsan-distinguish-volatile;-Wno-atomic-alignment>")
  target_link_libraries(${name} PRIVATE ${name}-instrumented -lexplore Threads::Threads m)
  target_link_directories(${name} PRIVATE $<TARGET_FILE_DIR:explore>)
  target_link_options(${name} PRIVATE -fno-sanitize=all -no-pie LINKER:-z,now -Wl,@${wraps})
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${wraps})
  add_dependencies(${name} explore-wraps)
endfunction()

file(GLOB cases CONFIGURE_DEPENDS ${folder}/cases/*.c)
explore_child(explore-cases INSTRUMENTED ${cases} PLAIN ${folder}/stand_in.c)

foreach(name IN ITEMS cases litmus)
  add_test(NAME explore-${name} COMMAND ${POOLBENCH_PYTHON} -B ${folder}/test_${name}.py)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  set_tests_properties(
    explore-${name}
    PROPERTIES TIMEOUT 600 LABELS command ENVIRONMENT
               "EXPLORE_CASES=${CMAKE_CURRENT_BINARY_DIR}/explore-cases;EMULATOR=${emulator}")
endforeach()
