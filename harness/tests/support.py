"""What the tests that drive the poolbench program share."""

import csv
import json
import os
import resource
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

POOLBENCH = os.environ["POOLBENCH"]
SOURCE = Path(os.environ["POOLBENCH_SOURCE"])
RUNTIME = Path(POOLBENCH).parent / "runtime"


def read_json(path):
    """Strict JSON: a bare NaN is an error."""

    def refuse(word):
        raise ValueError(f"{path} holds {word}, which is not JSON")

    return json.loads(Path(path).read_text(encoding="utf-8"), parse_constant=refuse)


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def limit(kind, value):
    """A preexec_fn that sets a resource limit."""
    return lambda: resource.setrlimit(kind, (value, value))


def memory_cap(mib):
    """A preexec_fn like `ulimit -v`, with thread stacks of 8 MiB."""
    if b"san.so" in (RUNTIME / "poolbench-sample").read_bytes():
        raise unittest.SkipTest("a sanitizer needs the whole address space")
    limits = limit(resource.RLIMIT_STACK, 8 << 20), limit(resource.RLIMIT_AS, mib << 20)
    return lambda: [apply() for apply in limits]


def one_cpu():
    """A preexec_fn like `taskset`."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


class CommandTest(unittest.TestCase):
    """Each test runs in an empty folder of its own, self.folder, and must leave no process."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="poolbench-test-")
        self.addCleanup(scratch.cleanup)
        self.addCleanup(self.assert_no_process_left)
        self.folder = Path(scratch.name)

    def start(self, *arguments, env=None, **options):
        """Starts poolbench. `env` adds to the environment; `options` go to Popen."""
        environment = {**os.environ, "POOLBENCH_TEST_MARK": str(self.folder), **(env or {})}
        defaults = dict(cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        command = [POOLBENCH, *map(str, arguments)]
        return subprocess.Popen(
            command, env=environment, encoding="utf-8", errors="replace", **{**defaults, **options}
        )

    def poolbench(self, *arguments, status=0, timeout=300, **options):
        """Runs poolbench to its end, and checks its exit status unless that is None."""
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(timeout=timeout)
            finally:
                process.kill()
        if status is not None:
            self.assertEqual(process.returncode, status, f"{process.args}\n{out}\n{err}")
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def assert_refused(self, arguments, *words):
        """The command exits 2, and its message has each of `words`."""
        message = self.poolbench(*arguments, status=2).stderr
        for word in words:
            self.assertIn(word, message)

    def write(self, name, content):
        """Writes text or bytes to a file in the test's folder, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def processes(self):
        """The live processes that this test started, and their descendants."""
        mark = f"POOLBENCH_TEST_MARK={self.folder}".encode()
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                if mark in (entry / "environ").read_bytes().split(b"\0"):
                    found.append(int(entry.name))
            except OSError:
                pass
        return found

    def wait_until(self, condition, what, timeout=60):
        deadline = time.monotonic() + timeout
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"gave up waiting until {what}")
            time.sleep(0.01)

    def assert_no_process_left(self):
        self.wait_until(lambda: not self.processes(), "no process is left", timeout=20)
