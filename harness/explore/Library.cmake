# The runtime that a pool is linked with in the place of libtsan. It needs libc alone.
set(folder ${CMAKE_CURRENT_LIST_DIR})
file(GLOB sources CONFIGURE_DEPENDS ${folder}/core/*.c ${folder}/memory/*.c ${folder}/calls/*.c
     ${folder}/search/*.c)
add_library(explore SHARED ${sources})
target_include_directories(explore PUBLIC ${folder}/.. ${folder}/../../workloads
                                          ${folder}/../../pools/include)
target_link_libraries(explore PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(explore PROPERTIES NO_SONAME ON)

# It switches stacks behind the back of sanitizers, of a fortified longjmp and of shadow stacks, and
# it walks frame pointers.
target_compile_options(explore PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE -fcf-protection=none
                                       -fno-omit-frame-pointer -fno-optimize-sibling-calls)
target_link_options(explore PRIVATE -fno-sanitize=all LINKER:-z,now)

# Its hot paths cross files. The assembly stays out, since link-time optimisation cannot see into it.
include(CheckIPOSupported)
check_ipo_supported(RESULT can_optimise LANGUAGES C)
set_target_properties(explore PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${can_optimise})
set_source_files_properties(${folder}/core/machine.c PROPERTIES COMPILE_OPTIONS -fno-lto)
