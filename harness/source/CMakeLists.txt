pkg_check_modules(libelf REQUIRED IMPORTED_TARGET GLOBAL libelf)
target_sources(harness PRIVATE cache.c compiler.c shortage.c source.c symbols.c)
target_link_libraries(harness PUBLIC PkgConfig::libelf)
