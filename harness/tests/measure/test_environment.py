"""`list`, `run` and `compare` on machines that get in their way."""

import os
import resource
import shutil
import subprocess
import unittest

from running import HERE, MOODY, QUICK, TINY, RunTest, plan
from support import POOLBENCH, RUNTIME, limit, memory_cap, one_cpu, read_json

SUITE = ["run", "--suite", "ordered-remove", "--samples=1", "--budget=1ms", *QUICK, "--out=suite"]


def compare(old="ring", new="ring", workers=1):
    """So loose that equal sides are soon the same, however loaded the machine is."""
    cell = ["--workloads", TINY, "--workers", workers]
    return ["compare", old, new, *cell, "--threshold=99999.5", "--budget=200", "--out=compared"]


class Environment(RunTest):
    def verdicts(self):
        return [c["verdict"] for c in read_json(self.folder / "compared/compare.json")["cells"]]

    def assert_unharmed(self, **options):
        """Each command gives its usual result. Returns the one that `run` gave."""
        self.poolbench("list", **options)
        self.poolbench(*compare(), **options)
        self.assertEqual(self.verdicts(), ["same"])
        self.poolbench(*plan(samples=3), "--budget=1ms", status=None, **options)
        done = self.poolbench("run", "--resume", "out", **options)
        self.assertEqual([(r["samples"], r["tasks"]) for r in self.rows()], [("3", "100")])
        return done

    def test_one_usable_cpu(self):
        self.assert_unharmed(preexec_fn=one_cpu)
        arguments = ["--pools=ring,busy-wait", "--workloads", TINY, "--samples=1", *QUICK]
        self.poolbench("run", *arguments, "--out=default", preexec_fn=one_cpu)
        self.assertEqual({r["workers"] for r in self.rows("default")}, {"1"})
        done = self.poolbench(*plan(workers="1,2x", out="over"), preexec_fn=one_cpu)
        self.assertEqual([r["oversubscribed"] for r in self.rows("over")], ["no", "yes"])
        self.assertIn("oversubscribed", done.stdout)

    def test_threads_that_cannot_start_are_no_finding(self):
        """One pool fails cleanly, one aborts, and one would not notice."""
        self.poolbench("list", *MOODY)  # the compiler is not under test
        capped = dict(preexec_fn=memory_cap(400), status=3)
        self.poolbench(*plan("ring,moody,inline", workers="1,60"), *MOODY, **capped)
        self.assertEqual([r["status"] for r in self.rows()], ["ok"] * 3 + ["failed"] * 3)
        self.assertIn("ulimit", self.rows()[-1]["reason"])
        for sides in (("inline", "moody"), ("moody", "inline")):
            self.assertIn("ulimit", self.poolbench(*compare(*sides, 60), *MOODY, **capped).stdout)
        self.assertIn("ulimit", self.poolbench(*compare("inline", "inline", 60), **capped).stdout)

    def test_a_crash_is_the_pools_fault_only_if_there_was_memory_to_spare(self):
        self.poolbench("list", *MOODY)
        for mib, status, exit_status in ((200, "failed", 3), (2000, "crashed", 1)):
            arguments = plan("moody:fault=crash", out=mib)
            self.poolbench(*arguments, *MOODY, preexec_fn=memory_cap(mib), status=exit_status)
            self.assertEqual(self.rows(str(mib))[0]["status"], status)
        self.assertRegex(self.rows("200")[0]["reason"], "memory.*SIGABRT")

    def test_a_supervisor_out_of_memory_says_so(self):
        """By one large allocation, and by a small one that leaves nothing for a message."""
        for text in ('["' + "x" * 20_000_000 + '"]', str([["x"] * 100] * 8000)):
            self.write("huge/results.json", text.replace("'", '"'))
            done = self.poolbench("run", "--resume", "huge", preexec_fn=memory_cap(48), status=3)
            self.assertIn("out of memory", done.stderr)

    def as_plain_user(self, *arguments, **options):
        """Root is above permissions and the process limit, and others may not reach the build."""
        if os.geteuid() == 0:
            self.folder.chmod(0o777)
            unused = shutil.ignore_patterns("*.so", "*.[ach]")
            shutil.copytree(RUNTIME, self.folder / "runtime", ignore=unused, dirs_exist_ok=True)
            program = shutil.copy(POOLBENCH, self.folder)
            options.update(executable=program, user=65534, group=65534, extra_groups=[])
        return self.poolbench(*arguments, **options)

    def test_no_process_to_be_had_and_then_a_resume(self):
        confined = dict(preexec_fn=limit(resource.RLIMIT_NPROC, 0), status=3)
        for command in (plan(), compare()):
            self.assertIn("fork", self.as_plain_user(*command, **confined).stdout)
        self.assertEqual(self.rows()[0]["status"], "failed")
        self.poolbench("run", "--resume", "out")
        self.assertEqual(self.rows()[0]["status"], "ok")

    def test_a_read_only_folder_is_refused_before_anything_runs(self):
        locked = shutil.copytree(HERE / "format-1", self.folder / "locked")
        locked.chmod(0o555)
        self.addCleanup(locked.chmod, 0o755)
        for command in (plan(), compare(), ["run"], ["run", "--resume", "."]):
            done = self.as_plain_user(*command, "--budget=1", cwd=locked, status=2)
            self.assertIn("Permission denied", done.stderr)
            self.assertEqual(done.stdout, "")

    def test_a_full_disk_leaves_no_part_of_a_file(self):
        full = dict(preexec_fn=limit(resource.RLIMIT_FSIZE, 500), status=3)
        for command in (plan(), SUITE, compare()):
            done = self.poolbench(*command, **full)
            self.assertRegex(done.stderr, "cannot write .*File too large")
        self.assertIn("1 same", done.stdout)
        self.assertEqual([path for path in self.folder.rglob("*") if path.is_file()], [])

    def test_a_full_standard_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            for command in (["list"], plan()):
                done = self.poolbench(*command, stdout=full, status=3)
                self.assertIn("standard output", done.stderr)
        self.assertEqual(self.rows()[0]["status"], "ok")

    def test_a_closed_pipe_loses_nothing(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assert_unharmed(stdout=writer, stderr=writer)

    def test_closed_standard_streams_lose_nothing(self):
        self.assert_unharmed(preexec_fn=lambda: os.closerange(0, 3))

    def test_no_gnuplot_and_no_compiler(self):
        bare = {"PATH": str(self.folder), "CC": ""}
        self.assertIn("gnuplot", self.assert_unharmed(env=bare).stderr)
        for command in (["list"], plan(out="other"), compare(new="moody")):
            self.assertIn("compiler", self.poolbench(*command, *MOODY, env=bare, status=3).stderr)

    def test_decimal_commas(self):
        """A locale of numbers alone, which needs no locale sources and builds at once."""
        numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
        source = self.write("numbers", numbers)
        command = ["localedef", "-c", "-i", source, self.folder / "comma"]
        subprocess.run(command, capture_output=True)  # it warns of the other categories
        env = {"LOCPATH": str(self.folder), "LC_ALL": "", "LANG": "C", "LC_NUMERIC": "comma"}
        point = subprocess.run(["/usr/bin/locale", "decimal_point"], env=env, capture_output=True)
        if point.stdout != b",\n":
            self.skipTest("localedef has no character maps")
        self.assertRegex(self.assert_unharmed(env=env).stdout, r"\d\.\d\d ")
        row = self.rows()[0]
        self.assertAlmostEqual(float(row["tasks_per_second"]) * float(row["wall_ns"]) / 100e9, 1)
        threshold = read_json(self.folder / "compared/compare.json")["threshold"]
        self.assertAlmostEqual(threshold, 999.995)

    def test_a_peer_that_is_not_built(self):
        runtime = self.folder / "runtime"
        (runtime / "peers").mkdir(parents=True)
        shutil.copy(RUNTIME / "peers/peers.ini", runtime / "peers")
        env = {"POOLBENCH_RUNTIME": str(runtime)}
        self.assertIn("libtbb-dev", self.poolbench(*plan("tbb"), env=env, status=2).stderr)
        self.assertRegex(self.poolbench("list", env=env).stdout, r"tbb +not built")


if __name__ == "__main__":
    unittest.main()
