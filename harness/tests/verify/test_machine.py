"""`verify` and `new` on machines that get in their way. None of these needs a privilege."""

import os
import resource
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as xml

from checking import QUICK, WAKE_WORKER, VerifyTest, in_create
from support import RUNTIME, read_json

EXPLORE = ["--engines", "explore", *QUICK]
UNWRITABLE = "/proc/self"  # for root too

# The kernel refuses this thread with EAGAIN, as at a limit on threads, which root would not have.
START_HUGE_THREAD = """#include <pthread.h>
#include <stdlib.h>
static void *idle(void *arg) { return arg; }
void start_huge_thread(void)
{
    pthread_t thread;
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, (size_t)1 << 60);
    if (pthread_create(&thread, &huge, idle, NULL) != 0)
        abort();
}
"""


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


def room_for(size):
    """Writes past this size fail, as on a full disk."""
    return limit(resource.RLIMIT_FSIZE, size)


class MachineTest(VerifyTest):
    def complaint(self, *arguments, status=3, **options):
        return self.poolbench(*arguments, status=status, **options).stderr

    def test_no_room_to_compile_is_no_compile_error(self):
        arguments = ["verify", "--source", self.skeleton(), *EXPLORE]
        self.assertIn("no room", self.complaint(*arguments, preexec_fn=room_for(1000)))

    def test_no_room_for_results_keeps_the_old_ones_and_the_verdict(self):
        arguments = ["verify", "--pools", "inline", *EXPLORE, "--schedules", 10, "--out", "out"]
        self.poolbench(*arguments)
        files = lambda: {path: path.read_bytes() for path in (self.folder / "out").iterdir()}
        before = files()
        full = {"preexec_fn": room_for(100)}
        self.assertIn("verify.json", self.complaint(*arguments, **full))
        faulty = ["--no-waivers", "--scenarios", "meet"]
        self.assertIn("verify.json", self.complaint(*arguments, *faulty, status=1, **full))
        self.assertEqual(files(), before)

    def test_new_leaves_no_half_file(self):
        self.assertIn("a.c", self.complaint("new", "a.c", preexec_fn=room_for(100)))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_folders_that_cannot_be_written(self):
        self.assert_refused(["new", f"{UNWRITABLE}/a.c"], UNWRITABLE)
        self.assert_refused(["verify", "--out", UNWRITABLE], UNWRITABLE)
        homeless = {"HOME": UNWRITABLE, "XDG_CACHE_HOME": ""}
        self.assertIn("XDG_CACHE_HOME", self.complaint("verify", env=homeless))
        arguments = ["mutate", "--source", self.skeleton(), *EXPLORE, "--schedules", 10]
        self.assertIn("TMPDIR", self.complaint(*arguments, env={"TMPDIR": UNWRITABLE}))

    def test_a_thread_that_cannot_start_is_no_finding(self):
        library = self.write("huge.c", START_HUGE_THREAD)
        pool = self.skeleton(in_create("void start_huge_thread(void); start_huge_thread();"))
        arguments = ["--source", pool, "--engines", "stress", *QUICK]
        self.assertIn("limit on threads", self.causes(*arguments, "--source", library)["stress"])
        subprocess.run(["cc", "-shared", "-fPIC", "-o", "libhuge.so", library], cwd=self.folder, check=True)
        self.assertIn("limit on threads", self.causes(*arguments, "--ldflags=-L. -lhuge")["stress"])

    def test_a_memory_cap_is_named(self):
        if b"san.so" in (RUNTIME.parent / "poolbench").read_bytes():
            self.skipTest("a sanitizer needs the whole address space")
        arguments = ["--pools", "inline", *QUICK]
        self.verify(*arguments, schedules=1)  # compiled with no cap
        causes = self.causes(*arguments, preexec_fn=limit(resource.RLIMIT_AS, 1 << 30))
        for engine in ("explore", "tsan", "stress"):
            self.assertIn("ulimit -v", causes[engine])

    def test_one_usable_cpu_finds_and_replays(self):
        confined = {"preexec_fn": lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})}
        self.verify("--pools", "ring", *QUICK, schedules=10, **confined)
        source = ["--source", self.skeleton((WAKE_WORKER, ""))]
        token = self.finding(*source, *EXPLORE, **confined)["token"]
        self.poolbench("verify", *source, "--replay", token, status=1, **confined)

    def test_a_closed_pipe_loses_nothing(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        closed = {"stdout": writer, "stderr": writer}
        self.poolbench("new", "a.c", **closed)
        self.assertIn("PB_BACKEND", (self.folder / "a.c").read_text())
        faulty = ["--pools", "inline", "--no-waivers", "--engines", "explore", "--scenarios", "meet"]
        self.assertEqual(self.finding(*faulty, **closed)["scenario"], "meet")

    def test_no_compiler_is_no_pass(self):
        self.assertIn("no-such-compiler", self.complaint("verify", "--cc", "no-such-compiler"))
        self.assertIn("no C compiler", self.complaint("verify", env={"PATH": UNWRITABLE, "CC": ""}))

    def test_decimal_commas_change_nothing(self):
        make = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE"]
        if not shutil.which(make[0]) or subprocess.run(make, capture_output=True).returncode:
            self.skipTest("needs the locales package")
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE"}
        self.verify("--pools", "inline", *EXPLORE, "--budget", "0.5", env=german)
        self.assertEqual(read_json(self.folder / "out/verify.json")["budget_seconds"], 0.5)
        suite = xml.parse(self.folder / "out/junit.xml").find("testsuite")
        self.assertRegex(suite.get("time"), r"^\d+\.\d+$")


if __name__ == "__main__":
    unittest.main()
