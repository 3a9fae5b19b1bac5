"""The functions in cmake/, each in a tiny project."""

import json
import os
import shlex
import unittest

from support import POOLBENCH, SOURCE
from tools import ToolTest


class CMakeFunctionTest(ToolTest):
    def configure(self, module, calls, **options):
        start = "cmake_minimum_required(VERSION 3.22)\nproject(tiny NONE)\nenable_testing()\n"
        self.write("my project/CMakeLists.txt", f'{start}include("{SOURCE}/cmake/{module}")\n{calls}\n')
        program = f"-DPOOLBENCH_PROGRAM={POOLBENCH}"
        return self.sh("cmake", "-G", "Ninja", "-S", "my project", "-B", "build", program, **options)

    def test_runtime_copy_goes_with_its_original(self):
        original = self.write("my project/old.c", "")
        self.configure("Runtime.cmake", "poolbench_runtime_files(copies src ${PROJECT_SOURCE_DIR} *.c)")
        self.sh("cmake", "--build", "build")
        original.rename(original.with_name("new.c"))
        self.sh("cmake", "--build", "build")
        self.assertEqual(os.listdir(self.folder / "build/runtime/src"), ["new.c"])

    def test_verify_test_passes_on_each_argument_whole(self):
        self.configure(
            "PoolbenchVerify.cmake",
            """poolbench_add_verify_test(NAME mine SOURCES a.c INCLUDE_DIRECTORIES headers
                   CFLAGS "-DTEXT=it's so" LDFLAGS -lm BUDGET 0 ARGS --engines tsan)""",
        )
        tests = json.loads(self.sh("ctest", "--test-dir", "build", "--show-only=json-v1"))["tests"]
        *start, cflags, ldflags = tests[0]["command"][:-4]
        project = self.folder.resolve() / "my project"
        self.assertEqual(start[-2:], ["--source", f"{project}/a.c"])
        self.assertEqual(shlex.split(cflags), ["--cflags=", "-DTEXT=it's so", f"-I{project}/headers"])
        self.assertEqual(shlex.split(ldflags), ["--ldflags=", "-lm"])
        self.assertEqual(tests[0]["command"][-4:], ["--budget", "0", "--engines", "tsan"])

    def test_verify_test_fails_on_a_faulty_pool(self):
        pool = SOURCE / "examples/faulty/lost_wakeup.c"
        call = f'poolbench_add_verify_test(NAME mine SOURCES "{pool}" ARGS --engines explore --schedules 1M)'
        self.configure("PoolbenchVerify.cmake", call)
        self.assertIn("FINDING", self.sh("ctest", "--test-dir", "build", "--output-on-failure", fails=True))
        self.assertTrue((self.folder / "build/mine.verify/junit.xml").is_file())

    def test_verify_test_needs_sources(self):
        call = "poolbench_add_verify_test(NAME mine a.c)"
        self.assertIn("usage:", self.configure("PoolbenchVerify.cmake", call, fails=True))


if __name__ == "__main__":
    unittest.main()
