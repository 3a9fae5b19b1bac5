# What `cpack` makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The poolbench authors")
set(CPACK_PACKAGE_DESCRIPTION
    "poolbench times thread pools, and searches them for races, lost wake-ups,
hangs and lost tasks. It takes its own designs, well-known libraries, and
your pool as C source. The designs are also a C library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# `verify` and `--source` compile as they run, two workloads include Nettle's headers, and gnuplot
# draws the charts.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, binutils, libc6-dev, nettle-dev, gnuplot-nox | gnuplot")
# For `compare --against` and `verify --gdb`.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gdb)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/follow_policy.cmake)
include(CPack)
