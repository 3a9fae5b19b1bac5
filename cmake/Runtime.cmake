# All that the program needs as it runs (child programs, plug-ins, suites, chart scripts, sources to
# instrument) sits in runtime/ beside it, in the build tree and once installed.
set(POOLBENCH_RUNTIME ${PROJECT_BINARY_DIR}/runtime)

# poolbench_runtime_target(TARGET FOLDER) builds a program, plug-in or archive into runtime/FOLDER.
function(poolbench_runtime_target target folder)
  set_target_properties(
    ${target}
    PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${POOLBENCH_RUNTIME}/${folder}
               LIBRARY_OUTPUT_DIRECTORY ${POOLBENCH_RUNTIME}/${folder}
               ARCHIVE_OUTPUT_DIRECTORY ${POOLBENCH_RUNTIME}/${folder})
endfunction()

# poolbench_runtime_files(NAME FOLDER BASE PATTERN...) keeps a copy in runtime/FOLDER of each file
# under BASE that matches a pattern, at the same relative path.
function(poolbench_runtime_files name folder base)
  list(TRANSFORM ARGN PREPEND ${base}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${base} ${patterns})
  set(copies "")
  foreach(file IN LISTS files)
    set(copy ${POOLBENCH_RUNTIME}/${folder}/${file})
    add_custom_command(
      OUTPUT ${copy}
      COMMAND ${CMAKE_COMMAND} -E copy ${base}/${file} ${copy}
      DEPENDS ${base}/${file}
      VERBATIM)
    list(APPEND copies ${copy})
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${copies})

  # The program uses every file that it finds there, so a copy must go when its original does.
  foreach(copy IN LISTS POOLBENCH_COPIES_${name})
    if(NOT copy IN_LIST copies)
      file(REMOVE ${copy})
    endif()
  endforeach()
  set(POOLBENCH_COPIES_${name} "${copies}" CACHE INTERNAL "")
endfunction()
