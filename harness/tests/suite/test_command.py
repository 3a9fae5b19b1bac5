"""`run --suite`, as users type it."""

import re
import shutil
import unittest

from support import RUNTIME, SOURCE, CommandTest, read_csv, read_json

SUITE = """\
# Two sizes.
[suite]
question = How many tasks run?
samples = 3
time = 1ms

[pools]
small queues = work-stealing:capacity=16

[sweep few]
pools = ring, small queues
workloads = empty
vary.tasks = 10, 100
workers = 1, 2

[metric jobs]
value = tasks

[chart]
kind = lines
title = Time against jobs
metric = wall_ns
x = jobs
workers = 1

[finding true]
kind = threshold
claim = No sample takes an hour.
metric = wall_ns
of = ring
max = 3600s

[finding false]
kind = threshold
claim = A hundred jobs are ten.
metric = jobs
max = 10
"""


class Suites(CommandTest):
    def run_suite(self, text, *arguments, out="out"):
        path = self.write("mine.ini", text)
        return self.poolbench("run", "--suite", path, "--out", out, *arguments)

    def cells(self, out="out"):
        rows = read_csv(self.folder / out / "results.csv")
        return sorted((row["pool"], int(row["tasks"]), int(row["workers"])) for row in rows)

    def verdicts(self, out="out"):
        suite = read_json(self.folder / out / "results.json")["poolbench"]["suite"]
        return [finding["verdict"] for finding in suite["findings"]]

    def test_findings_are_printed_stored_and_reported_again_without_the_file(self):
        printed = self.run_suite(SUITE).stdout
        self.assertIn("Holds: No sample takes an hour.", printed)
        self.assertIn("Does not hold here: A hundred jobs are ten.", printed)
        self.assertEqual(self.verdicts(), ["Holds", "Does not hold here"])
        self.assertEqual(len(self.cells()), 8)

        (self.folder / "mine.ini").unlink()
        self.poolbench("report", "out", "--out", "again")
        page = (self.folder / "again/report.html").read_text()
        for words in ["How many tasks run?", "A hundred jobs are ten.", "Time against jobs"]:
            self.assertIn(words, page)
        self.assertIn("Does not hold here", self.poolbench("run", "--resume", "out").stdout)

    def test_a_file_as_people_save_it_gives_the_same_run(self):
        lists = ["--workers", "1", "--samples", "1"]
        self.run_suite(SUITE, *lists)
        spaced = re.sub(r"([=,:])", r" \1  ", SUITE.upper()).replace("#", ";")
        self.run_suite("\ufeff" + spaced.replace("\n", " \r\n "), *lists, out="saved")
        self.assertEqual(self.cells("saved"), self.cells())
        self.assertEqual(self.verdicts("saved"), self.verdicts())

    def test_lists_narrow_a_suite_or_override_it(self):
        self.run_suite(SUITE, "--pools", "small queues,linked", "--workers", "3", "--samples", "1")
        self.assertEqual(
            self.cells(),
            [(pool, tasks, 3) for pool in ("linked", "work-stealing") for tasks in (10, 100)],
        )
        rows = read_csv(self.folder / "out/results.csv")
        self.assertEqual({row["samples"] for row in rows}, {"1"})
        self.assertEqual({row["pool_options"] for row in rows}, {"", "capacity=16"})
        self.assertEqual(self.verdicts()[0], "Cannot be told")

    def test_a_missing_peer_is_left_out_and_the_users_pool_joins(self):
        bare = self.folder / "runtime"
        shutil.copytree(RUNTIME, bare, ignore=shutil.ignore_patterns("tbb.so", "*.a"))
        suite = self.write("mine.ini", SUITE.replace("ring, small queues", "ring, tbb"))
        own = SOURCE / "harness/tests/suite/stalling_pool.c"
        options = ["--source", own, "--workers", "1", "--samples", "1", "--out", "out"]
        done = self.poolbench("run", "--suite", suite, *options, env={"POOLBENCH_RUNTIME": str(bare)})
        self.assertIn("Leaving out tbb", done.stderr)
        self.assertEqual({pool for pool, _, _ in self.cells()}, {"ring", "stalling"})

    def test_bad_suites_are_refused_before_anything_runs(self):
        for old, new, *words in [
            ("workers = 1, 2", "wrokers = 1, 2", "[sweep few]", "'workers'"),
            ("workers = 1, 2", "workers = 1, 0", "[sweep few] workers", "'0'"),
            ("workers = 1, 2", "workers = 1" + ", 1-4000" * 30, "[sweep few]", "100000 cells"),
            ("10, 100", "10, -1", "[sweep few] vary", "tasks=-1"),
            ("vary.tasks", "vary.taks", "[sweep few] vary", "'tasks'"),
            ("capacity=16", "capcity=16", "[pools] small queues", "'capacity'"),
            ("ring, small", "ring, lnked, small", "[sweep few] pools", "'linked'"),
            ("value = tasks", "value = takss", "[metric jobs] value", "'tasks'"),
            ("# Two", "Two", "Two sizes."),
        ]:
            with self.subTest(new):
                self.write("bad.ini", SUITE.replace(old, new))
                self.assert_refused(["run", "--suite", "bad.ini", "--out", "out"], "bad.ini", *words)
        self.write("wide.ini", SUITE.encode("utf-16"))
        self.assert_refused(["run", "--suite", "wide.ini"], "wide.ini", "UTF-8")
        self.assert_refused(["run", "--suite", "/dev/zero"], "64 KiB")
        self.assert_refused(["run", "--suite", "absent.ini"], "absent.ini")
        self.assert_refused(["run", "--suite", "slepers"], "'sleepers'")
        self.assert_refused(["run", "--suite", "sleepers", "--workloads", "fib"], "fib")
        self.assertEqual([path for path in self.folder.iterdir() if path.is_dir()], [])

    def test_each_of_ours_is_listed_and_plans_its_cells(self):
        listed = self.poolbench("list").stdout
        for path in sorted((RUNTIME / "suites").glob("*.ini")):
            with self.subTest(path.stem):
                self.assertIn(path.stem, listed)
                # A suite stays in the first shard, so the second is planned and runs nothing.
                self.poolbench("run", "--suite", path.stem, "--shard", "2/2", "--out", path.stem)


if __name__ == "__main__":
    unittest.main()
