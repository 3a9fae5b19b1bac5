include(CMakePackageConfigHelpers)

# Installed files name each other by relative paths, so that the prefix can be moved.
set(home ${CMAKE_INSTALL_LIBEXECDIR}/poolbench)
file(RELATIVE_PATH home_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/poolbench)
file(RELATIVE_PATH bin_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# A project that fetches this one passes down its own folder, where its own LICENSE goes.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/poolbench)
endif()

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/poolbench)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/pools/include/poolbench TYPE INCLUDE)
install(EXPORT poolbench-targets NAMESPACE poolbench:: DESTINATION ${config_folder})
configure_file(poolbench-config.cmake.in poolbench-config.cmake @ONLY)
write_basic_package_version_file(poolbench-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/poolbench-config-version.cmake
              ${PROJECT_SOURCE_DIR}/cmake/PoolbenchVerify.cmake DESTINATION ${config_folder})
configure_file(poolbench.pc.in poolbench.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(NOT POOLBENCH_HARNESS)
  return()
endif()

# The program sits beside runtime/, as in the build tree, and a link to it is on the path.
install(TARGETS poolbench DESTINATION ${home})
# The modes are given, since those in the build tree follow the builder's umask.
install(DIRECTORY ${POOLBENCH_RUNTIME} DESTINATION ${home} PATTERN poolbench-sample
        PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
file(CREATE_LINK ${home_from_bin}/poolbench ${CMAKE_CURRENT_BINARY_DIR}/poolbench SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench TYPE BIN)
install(FILES poolbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME poolbench)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC
        PATTERN build EXCLUDE)

if(POOLBENCH_TESTS)
  poolbench_command_test(install tests/test_install.py)
  poolbench_command_test(cmake-functions tests/test_cmake_functions.py)
  poolbench_command_test(man-and-completion tests/test_man_and_completion.py)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(debian/Package.cmake)
endif()
