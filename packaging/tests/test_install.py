"""An installed poolbench, and the example project built on it in each way."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support import POOLBENCH, SOURCE, CommandTest

EXAMPLE = SOURCE / "examples/project"


class InstallTest(CommandTest):
    def sh(self, *command, **variables):
        done = subprocess.run(
            list(map(str, command)), cwd=self.folder, env={**os.environ, **variables},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
        )
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}")
        return done.stdout

    def install(self):
        """Installs, and then moves the prefix, so that no path of the first place can serve."""
        self.sh("cmake", "--install", Path(POOLBENCH).parent, "--prefix", "first")
        return (self.folder / "first").rename(self.folder / "moved prefix")

    def build_example(self, *settings):
        self.sh("cmake", "-G", "Ninja", "-S", EXAMPLE, "-B", "example", *settings)
        self.sh("cmake", "--build", "example")
        return self.sh("ctest", "--test-dir", "example", "--output-on-failure")

    def test_installed_program_and_library(self):
        prefix = self.install()
        program = prefix / "bin/poolbench"
        cell = ["--pools", "ring,tbb", "--workloads", "empty:tasks=100", "--workers", "1"]
        self.sh(program, "run", *cell, "--samples", "1", "--out", "out")
        self.assertTrue(list((self.folder / "out/charts").glob("*.svg")))
        self.assertIn("sleepers", self.sh(program, "list"))

        complete = 'source "$1"; COMP_WORDS=("$2" run --pools ring,work-s); COMP_CWORD=3; '
        complete += '_poolbench "$2"; echo "${COMPREPLY[@]}"'
        script = prefix / "share/bash-completion/completions/poolbench"
        self.assertEqual(self.sh("bash", "-c", complete, "-", script, program), "ring,work-stealing\n")

        self.assertIn("0 tests failed out of 3", self.build_example(f"-DCMAKE_PREFIX_PATH={prefix}"))

        prefix = prefix.rename(self.folder / "plain")
        where = next(prefix.glob("lib*/**/pkgconfig"))
        flags = self.sh("pkg-config", "--cflags", "--libs", "poolbench", PKG_CONFIG_PATH=str(where))
        self.sh("cc", EXAMPLE / "sum_squares.c", *flags.split(), "-o", "sum")
        self.assertEqual(self.sh("./sum"), "333332833333500000\n")

    def test_fetched_shared_library_needs_no_package_and_exports_only_its_names(self):
        origin = self.folder / "origin"
        for name in ("pools", "cmake", "packaging"):
            shutil.copytree(SOURCE / name, origin / name)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(SOURCE / name, origin)
        git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        for step in (["init"], ["add", "."], ["commit", "-m", "Import"]):
            self.sh(*git, *step)

        tested = self.build_example(
            f"-DPOOLBENCH_GIT_URL=file://{origin}", "-DBUILD_SHARED_LIBS=ON",
            "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
        )
        self.assertIn("0 tests failed out of 2", tested)
        library = next(self.folder.glob("example/**/libpoolbench.so"))
        names = self.sh("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
        self.assertIn("pb_pool_create", names)
        self.assertEqual([name for name in names if not name.startswith("pb_")], [])


if __name__ == "__main__":
    unittest.main()
