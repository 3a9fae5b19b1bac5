"""An installed poolbench, and the example project built on it in each way."""

import os
import shlex
import shutil
import unittest
from pathlib import Path

from support import POOLBENCH, SOURCE
from tools import ToolTest

EXAMPLE = SOURCE / "examples/project"


class InstallTest(ToolTest):
    def install(self):
        """Installs, and then moves the prefix, so that no path of the first place can serve."""
        self.sh("cmake", "--install", Path(POOLBENCH).parent, "--prefix", "first")
        return (self.folder / "first").rename(self.folder / "moved prefix")

    def build_example(self, *settings):
        self.sh("cmake", "-G", "Ninja", "-S", EXAMPLE, "-B", "example", *settings)
        self.sh("cmake", "--build", "example")
        return self.sh("ctest", "--test-dir", "example", "--output-on-failure")

    def run_by_pkg_config(self, prefix, compiler, source):
        where = next(prefix.glob("lib*/**/pkgconfig"))
        flags = self.sh("pkg-config", "--cflags", "--libs", "poolbench", PKG_CONFIG_PATH=str(where))
        self.sh(compiler, EXAMPLE / source, *shlex.split(flags))
        return self.sh("./a.out", LD_LIBRARY_PATH=str(where.parent))

    def assert_only_our_names(self, library, table):
        names = self.sh("nm", table, "--defined-only", "--just-symbols", library).split()
        self.assertIn("pb_pool_create", names)
        self.assertEqual([name for name in names if not name.startswith("pb_")], [])

    def test_installed_program_and_library(self):
        prefix = self.install()
        program = prefix / "bin/poolbench"
        cell = ["--pools", "ring,tbb", "--workloads", "empty:tasks=100", "--workers", "1"]
        self.sh(program, "run", *cell, "--samples", "1", "--out", "out")
        self.assertTrue(list((self.folder / "out/charts").glob("*.svg")))
        self.assertIn("sleepers", self.sh(program, "list"))

        for name in ("man/man1/poolbench.1", "bash-completion/completions/poolbench"):
            self.assertTrue((prefix / "share" / name).is_file(), name)

        # As where /lib is a link to /usr/lib, and /bin comes first on the path.
        libraries = next(prefix.glob("lib*/**/cmake")).relative_to(prefix).parts[0]
        linked = self.folder / "linked"
        linked.mkdir()
        (linked / libraries).symlink_to(prefix / libraries)
        self.assertIn("0 tests failed out of 3", self.build_example(f"-DCMAKE_PREFIX_PATH={linked}"))

        self.assertEqual(self.run_by_pkg_config(prefix, "cc", "sum_squares.c"), "333332833333500000\n")

    def test_static_library_defines_only_its_names(self):
        self.assert_only_our_names(Path(POOLBENCH).parent / "pools/libpoolbench.a", "--extern-only")

    def test_fetched_shared_library_needs_no_package_and_exports_only_its_names(self):
        origin = self.folder / "origin"
        for name in ("pools", "cmake", "packaging"):
            shutil.copytree(SOURCE / name, origin / name)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(SOURCE / name, origin)
        git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        for step in (["init"], ["add", "."], ["commit", "-m", "Import"]):
            self.sh(*git, *step)

        # The hook stands for a project that installs documents of its own.
        hook = self.write("hook.cmake", "include(GNUInstallDirs)")
        tested = self.build_example(
            f"-DPOOLBENCH_GIT_URL=file://{origin}", "-DBUILD_SHARED_LIBS=ON",
            "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON", f"-DCMAKE_PROJECT_example_INCLUDE={hook}",
        )
        self.assertIn("0 tests failed out of 2", tested)
        library = next(self.folder.glob("example/**/libpoolbench.so"))
        self.assert_only_our_names(library, "--dynamic")

        self.sh("cmake", "--install", "example", "--prefix", "prefix")
        self.assertEqual(os.listdir(self.folder / "prefix/share/doc"), ["poolbench"])
        self.assertEqual(self.run_by_pkg_config(self.folder / "prefix", "c++", "fib.cpp"), "832040\n")
        tested = self.build_example("-DPOOLBENCH_GIT_URL=", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        self.assertIn("0 tests failed out of 2", tested)


if __name__ == "__main__":
    unittest.main()
