# Run at every build, so that the commit is never stale. It touches OUTPUT only when that changes.
if(EXISTS ${SOURCE}/.git)
  execute_process(
    COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY ${SOURCE}
    OUTPUT_VARIABLE COMMIT
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
string(REGEX REPLACE " +" " " FLAGS "${FLAGS}")
string(STRIP "${FLAGS}" FLAGS)
file(
  CONFIGURE
  OUTPUT ${OUTPUT}
  CONTENT [[
#define BUILD_COMPILER "@COMPILER@"
#define BUILD_FLAGS "@FLAGS@"
#define BUILD_COMMIT "@COMMIT@"
#define BUILD_BENCHMARK_VERSION "@BENCHMARK@"
]]
  ESCAPE_QUOTES @ONLY)
