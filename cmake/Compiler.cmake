# Language level, warnings and sanitizers for every target of this project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_C_FLAGS_RELEASE "-O2 -g -DNDEBUG")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

add_compile_definitions(_GNU_SOURCE)
# Where a short function falls in its cache line can change its speed by a tenth, and would otherwise
# depend on unrelated code.
add_compile_options(-falign-functions=64)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wvla>"
  "$<$<BOOL:${POOLBENCH_WERROR}>:-Werror>")

if(POOLBENCH_SANITIZER)
  add_compile_options(-fsanitize=${POOLBENCH_SANITIZER} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  # Our fences order a store before a load and publish nothing, so gcc's warning does not apply.
  add_compile_options($<$<COMPILE_LANG_AND_ID:C,GNU>:-Wno-tsan>)
  add_link_options(-fsanitize=${POOLBENCH_SANITIZER})
endif()
