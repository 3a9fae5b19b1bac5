include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/poolbench)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/pools/include/poolbench TYPE INCLUDE)
install(EXPORT poolbench-targets NAMESPACE poolbench:: DESTINATION ${config_folder})
configure_package_config_file(poolbench-config.cmake.in poolbench-config.cmake
                              INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(poolbench-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/poolbench-config-version.cmake
              ${PROJECT_SOURCE_DIR}/cmake/PoolbenchVerify.cmake DESTINATION ${config_folder})
file(RELATIVE_PATH prefix_from_pkgconfig /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
configure_file(poolbench.pc.in poolbench.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(NOT POOLBENCH_HARNESS)
  return()
endif()

# The program sits beside runtime/, as in the build tree, and a link to it is on the path.
set(home ${CMAKE_INSTALL_LIBEXECDIR}/poolbench)
install(TARGETS poolbench DESTINATION ${home})
install(DIRECTORY ${POOLBENCH_RUNTIME} DESTINATION ${home} USE_SOURCE_PERMISSIONS)
file(RELATIVE_PATH home_from_bin /prefix/${CMAKE_INSTALL_BINDIR} /prefix/${home})
file(CREATE_LINK ${home_from_bin}/poolbench ${CMAKE_CURRENT_BINARY_DIR}/poolbench SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolbench TYPE BIN)
install(FILES poolbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME poolbench)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC)

if(POOLBENCH_TESTS)
  poolbench_command_test(install tests/test_install.py)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The poolbench authors")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # `verify` and `--source` compile as they run, and gnuplot draws the charts.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, binutils, libc6-dev, nettle-dev, gnuplot-nox | gnuplot")
  include(CPack)
endif()
