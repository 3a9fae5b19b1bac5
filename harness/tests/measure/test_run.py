"""`poolbench run` and `list` on sound pools, and on bad input."""

import os
import pty
import re
import statistics
import subprocess
import sys
import unittest

from running import MOODY, QUICK, TINY, RunTest, plan
from support import RUNTIME, read_json

COMPARE_PY = "/usr/share/benchmark/compare.py"


class Outputs(RunTest):
    def test_the_files_agree_with_the_samples(self):
        self.poolbench(*plan("ring,inline", "nested:roots=500:fanout=2:depth=1", "1,2", 3))
        rows, samples = self.rows(), self.samples()
        self.assertEqual(
            [(r["pool"], r["workers"]) for r in rows],
            [("ring", "1"), ("inline", "1"), ("ring", "2"), ("inline", "2")],
        )
        medians = read_json(self.folder / "out/medians.json")["benchmarks"]
        self.assertEqual(len(medians), len(rows))
        for index, row in enumerate(rows):
            self.assertEqual(
                [row[key] for key in ("workload", "workload_options", "status", "samples", "tasks")],
                ["nested", "roots=500:fanout=2:depth=1", "ok", "3", "1500"],
            )
            times = [s["real_time"] for s in samples if s["family_index"] == index]
            rates = sorted(1500e9 / time for time in times)
            for column, rate in zip(("_low", "", "_high"), rates):
                self.assertAlmostEqual(float(row["tasks_per_second" + column]) / rate, 1)
            self.assertAlmostEqual(medians[index]["real_time"] / statistics.median(times), 1)
            self.assertGreater(float(row["peak_rss_kib"]), 100)
            self.assertEqual(row["tied"], "yes", "three samples tell nothing apart")
        self.assertIn("<svg", (self.folder / "out/report.html").read_text())
        self.assertTrue(list(self.folder.glob("out/charts/*.svg")))
        machine = self.document()["poolbench"]["machines"][0]
        for key in ("host", "compiler", "commit", "kernel"):
            self.assertTrue(machine[key], key)

    def test_google_benchmark_compares_two_runs(self):
        for folder in ("old", "new"):
            self.poolbench(*plan(samples=3, out=folder))
        files = [str(self.folder / folder / "results.json") for folder in ("old", "new")]
        command = [sys.executable, "-B", COMPARE_PY, "--no-color", "benchmarks", *files]
        text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        self.assertIn(f"ring/{TINY}/workers:1_pvalue", text)
        self.assertIn(f"ring/{TINY}/workers:1_median", text)

    def test_times_are_real_time_and_the_cpu_time_of_every_thread(self):
        self.poolbench(*plan("ring", "sleep:tasks=4:duration=20ms,cpu:tasks=20:grain=1ms", 2))
        sleeping, computing = self.rows()
        self.assertGreaterEqual(float(sleeping["wall_ns"]), 40e6)
        self.assertLess(float(sleeping["cpu_ns_per_task"]), 10e6)
        self.assertGreater(float(computing["cpu_ns_per_task"]), 0.1e6, "the caller only waits")

    def test_the_default_plan(self):
        self.poolbench("run", "--budget", "1ms", "--out", "out", status=3)
        rows = self.rows()
        pools = {"adaptive", "array", "ring", "linked", "busy-wait", "work-stealing", "inline"}
        if (RUNTIME / "peers/tbb.so").exists():
            pools.add("tbb")
        self.assertEqual({r["pool"] for r in rows}, pools)
        self.assertEqual({r["workload"] for r in rows}, {"sleep", "cpu", "nested", "empty"})
        self.assertLessEqual(len({r["workers"] for r in rows}), 3)
        self.assertIn("pending", {r["status"] for r in rows})

    def test_each_run_gets_a_folder_and_none_is_overwritten(self):
        for _ in range(2):
            self.poolbench("run", "--pools=inline", "--workloads", TINY, "--samples=1", *QUICK)
        first, _ = sorted((self.folder / "results").iterdir())
        before = (first / "results.json").read_bytes()
        self.assert_refused(plan(out=first), "already holds a run")
        self.assertEqual((first / "results.json").read_bytes(), before)

    def test_repeats_and_letter_case_make_one_cell(self):
        self.poolbench(*plan("ring, RING", "empty:tasks=1000,Empty:tasks=1k", "1,1-1"))
        self.assertEqual([(r["pool"], r["workload"]) for r in self.rows()], [("ring", "empty")])

    def test_the_table_fits_and_piped_progress_is_plain(self):
        for width in (50, 80):
            arguments = plan("ring,work-stealing:lifo=off", out=f"out{width}")
            done = self.poolbench(*arguments, env={"COLUMNS": str(width)})
            self.assertLessEqual(max(map(len, done.stdout.splitlines())), width, done.stdout)
            self.assertIn("tasks/s", done.stdout)
            self.assertRegex(done.stderr, r"\d+%.*round 1 of 1")
            self.assertNotIn("\x1b", done.stdout + done.stderr)

    def test_a_terminal_gets_a_bar(self):
        reader, writer = pty.openpty()
        self.poolbench(*plan(), stderr=writer, env={"TERM": "xterm"})
        self.assertRegex(os.read(reader, 4096), rb"\r\x1b\[K\[[# ]{20}\]")
        os.close(reader)
        os.close(writer)

    def test_the_timeline_has_every_task_and_no_thread_runs_two_at_once(self):
        self.poolbench(*plan("ring", "cpu:tasks=50:grain=10us", 2), "--timeline")
        spans = read_json(self.folder / "out/timelines/0.json")["events"]
        self.assertEqual(len(spans), 50)
        for lane in {span[1] for span in spans}:
            moments = [moment for span in spans if span[1] == lane for moment in span[2:]]
            self.assertEqual(moments, sorted(moments))
        self.assertEqual(self.rows()[0]["samples"], "1")

    def test_latency_percentiles_are_columns(self):
        self.poolbench(*plan("ring", "arrivals:rate=2000:duration=20ms", 1, 2))
        row = self.rows()[0]
        percentiles = [float(row[f"latency_{name}_ns"]) for name in ("p50", "p99", "max")]
        self.assertEqual(percentiles, sorted(percentiles))
        self.assertEqual(percentiles[2], max(s["metrics"]["latency_max_ns"] for s in self.samples()))


class OwnPool(RunTest):
    def test_it_joins_the_list_and_is_on_record(self):
        self.poolbench(*plan("ring"), *MOODY)
        own, ring = self.rows()
        self.assertEqual(
            [own[key] for key in ("pool", "status", "pool_version", "wait_idle", "join")],
            ["moody", "ok", "1.2.3", "native", "generic"],
        )
        self.assertEqual(ring["pool"], "ring")

    def test_its_options_are_checked_and_listed(self):
        self.assert_refused([*plan("moody:fautl=drop"), *MOODY], "fautl", "fault")
        self.assert_refused([*plan("moody", workers=100), *MOODY], "too many workers")
        self.assert_refused([*plan("mody"), *MOODY], "did you mean 'moody'")
        self.assertIn("fault=none", self.poolbench("list", *MOODY).stdout)

    def test_its_name_stays_text(self):
        self.poolbench(*plan(), *MOODY, "--cflags", """'-DPOOL_NAME="=1+1,\\"é:"'""")
        self.assertEqual(self.rows()[0]["pool"], "'=1+1,\"é:")
        self.assertEqual(self.document()["poolbench"]["cells"][0]["pool"]["name"], '=1+1,"é:')


class BadInput(RunTest):
    def test_it_is_refused_before_anything_runs(self):
        self.write("file", "")
        for arguments, *words in [
            (plan("rnig"), "did you mean 'ring'"),
            (plan("ring,"), "empty item"),
            (plan("work-stealing:lifu=off"), "lifo"),
            (plan("elastic:core=5:max=2"), "elastic"),
            (plan(workloads="slep"), "did you mean 'sleep'"),
            (plan(workloads="empty:tasks=-1"), "tasks", "-1"),
            (plan(workloads="cpu:grain=fast"), "grain", "fast"),
            (plan(workloads="nested:fanout=10:depth=15"), "nested"),
            (plan(workers=0), "--workers", "'0'"),
            (plan(workers="4-2"), "--workers"),
            (plan(workers=5000), "4096"),
            (plan(samples=0), "--samples"),
            (plan(out="file/out"), "file/out"),
            (plan(out="/proc/self"), "/proc/self"),
            ([*plan(), "--shard", "0/2"], "--shard"),
            ([*plan(), "--limit", "nan"], "--limit"),
            ([*plan(), "--smaples", "2"], "did you mean '--samples'"),
            ([*plan(), "--sorce=a.c"], "did you mean '--source'"),
            ([*plan(), "stray"], "stray"),
            ([*plan(), "--resume", "out"], "--resume"),
            (["run", "--resume", "."], "holds no run"),
            (["rnu"], "did you mean 'run'"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(arguments, *words)
                self.assertEqual(os.listdir(self.folder), ["file"])


class Information(RunTest):
    def test_list_shows_options_with_defaults(self):
        text = self.poolbench("list", env={"COLUMNS": "80"}).stdout
        for name in ("adaptive", "ring", "tbb", "rayon", "nested", "ordered-remove"):
            self.assertRegex(text, rf"(?m)^ *{name} ")
        self.assertRegex(text, r"fanout=\d")
        self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_names_for_scripts(self):
        for kind, name in (("pools", "ring"), ("workloads", "cpu"), ("suite", "sleepers")):
            self.assertIn(name, self.poolbench("list", "--names", kind).stdout.splitlines())

    def test_version_and_help(self):
        self.assertRegex(self.poolbench("--version").stdout, r"^poolbench \d+\.\d+\.\d+\n$")
        commands = re.findall(r"(?m)^  (\w+)  ", self.poolbench("--help").stdout)
        self.assertIn("run", commands)
        for command in commands:
            self.assertIn("Example", self.poolbench(command, "--help").stdout, command)


if __name__ == "__main__":
    unittest.main()
