"""`compare` on results folders. Their times are overwritten, so no test depends on the machine."""

import json
import unittest

from fixture import ONE_CELL, SLEEP, CompareTest, adapter
from support import read_json


class StoredSides(CompareTest):
    def stored(self, name, *options, nanoseconds=1e6, pools="inline", status=0):
        options = ["--pools", pools, "--samples", 4, "--out", name, *(options or ONE_CELL)]
        self.poolbench("run", *options, status=status)

        def set_times(document):
            for number, row in enumerate(document["benchmarks"]):
                row["real_time"] = row["cpu_time"] = nanoseconds * (1 + number % 5 / 1000)

        return self.edit(name, set_times)

    def edit(self, name, change):
        document = read_json(self.folder / name / "results.json")
        change(document)
        self.write(f"{name}/results.json", json.dumps(document))
        return name

    def test_only_a_change_beyond_the_drift_counts(self):
        old = self.stored("old")
        drifted = self.stored("drifted", nanoseconds=1.2e6)
        doubled = self.stored("doubled", nanoseconds=2e6)
        self.assert_verdicts(self.compare(old, drifted, status=0), "inconclusive")
        self.assert_verdicts(self.compare(old, drifted, "--drift", "5%", status=1), "slower")
        self.assert_verdicts(self.compare(doubled, old, status=0), "faster")
        result = self.compare(old, f"{doubled}/results.json", status=1)
        self.assertAlmostEqual(result["cells"][0]["wall"]["ratio"], 2, places=2)
        self.assertEqual(result["method"], "stored")

    def test_pools_match_by_name_unless_each_folder_has_one(self):
        several = self.stored("several", pools="inline,ring")
        ring = self.stored("ring-only", pools="ring", nanoseconds=2e6)
        result = self.compare(several, ring, status=1)
        names = [cell["name"] for cell in result["cells"]]
        self.assertEqual(names, ["ring on empty:tasks=10, 1 worker"])
        self.assertIn("old side has 1 cell that the other lacks", self.printed)
        self.assert_verdicts(self.compare(self.stored("inline-only"), ring, status=1), "slower")
        self.assertIn("old side's pool is inline, and the new side's is ring", self.printed)
        self.assert_refused(["compare", several, ring, "--workers", "2"], "no cell in common")
        self.assert_refused(["compare", several, ring, "--workloads", "cpu"], "no cell in common")

    def test_differences_are_named(self):
        old = self.stored("old")
        larger = self.stored("larger", "--workloads", "empty:tasks=20", "--workers", "1")
        self.assert_refused(["compare", old, larger], "no cell in common", "tasks=10", "tasks=20")

        other = {"cpu": "Another processor", "compiler": "Another compiler"}
        moved = self.stored("moved")
        self.edit(moved, lambda run: run["poolbench"]["machines"][0].update(other))
        self.compare(old, moved, status=0)
        for text in other.values():
            self.assertIn(text, self.printed)

        self.edit(moved, lambda run: [row.update(tasks=20) for row in run["benchmarks"]])
        self.compare(old, moved, status=3)
        self.assertIn("task size differs", self.printed)

    def test_other_flags_for_the_pool_are_named(self):
        source = ["--source", self.write("mine.c", adapter())]
        old = self.stored("old", *source, *ONE_CELL, pools="mine", nanoseconds=1e9)
        self.compare(old, *source, status=0)
        self.assertNotIn("differ", self.printed)
        self.compare(old, *source, "--cflags=-O0", status=0)
        self.assertRegex(self.printed, "differ in the build of your pool: .*-O0")

    def test_a_stored_failure_or_overrun_is_a_finding(self):
        old = self.stored("old")
        source = ["--source", self.write("mine.c", adapter("abort()")), *ONE_CELL]
        new = self.stored("new", *source, pools="mine", status=1)
        self.assert_verdicts(self.compare(old, new, status=1), "failed")
        self.assert_verdicts(self.compare(new, old, status=3), "inconclusive")
        self.edit(new, lambda run: run["poolbench"]["cells"][0].update(status="too-slow"))
        self.assert_verdicts(self.compare(old, new, status=1), "slower")

    def test_a_file_is_run_on_the_cells_of_a_folder(self):
        old = self.stored("old", nanoseconds=100)
        sleepy = self.write("sleepy.c", adapter(SLEEP))
        self.assert_verdicts(self.compare(old, sleepy, status=1), "slower")
        self.assert_verdicts(self.compare(sleepy, old, status=0), "faster")


if __name__ == "__main__":
    unittest.main()
