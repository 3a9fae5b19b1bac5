"""`compare` on pools and C files."""

import signal
import unittest

from fixture import LOOSE, ONE_CELL, SLEEP, CompareTest, adapter
from support import SOURCE, read_json


class LiveSides(CompareTest):
    def files(self, old, new):
        return self.write("old.c", old), self.write("new one.c", new)

    def test_equal_sides_are_the_same_and_stop_early(self):
        result = self.compare("inline", "inline", *ONE_CELL, *LOOSE, "--require-decision", status=0)
        self.assert_verdicts(result, "same")
        self.assertIn("smallest slowdown that this run could have seen", self.printed)
        self.assertIn("| same |", (self.folder / "out/compare.md").read_text())
        self.assertIn("<svg", (self.folder / "out/report.html").read_text())

    def test_a_side_that_sleeps_loses(self):
        quick, sleepy = self.files(adapter(), adapter(SLEEP))
        result = self.compare(quick, sleepy, *ONE_CELL, status=1)
        self.assert_verdicts(result, "slower")
        wall = result["cells"][0]["wall"]
        self.assertTrue(1.03 < wall["low"] <= wall["ratio"] <= wall["high"], wall)
        self.assert_verdicts(self.compare(sleepy, quick, *ONE_CELL, status=0), "faster")

    def test_a_side_too_slow_to_finish_loses(self):
        cell = ["--workloads", "empty:tasks=100000", "--workers", "1", "--budget", "8"]
        quick, sleepy = self.files(adapter(), adapter(SLEEP))
        result = self.compare(quick, sleepy, *cell, status=1)
        self.assert_verdicts(result, "slower")
        self.assertEqual(result["cells"][0]["new_status"], "too-slow")

    def test_a_faulty_new_side_fails(self):
        faults = {"wrong": "fn(arg)", "crashed": "abort()", "timeout": "pause()"}
        for status, fault in faults.items():
            with self.subTest(status):
                sides = self.files(adapter(), adapter(fault))
                result = self.compare(*sides, *ONE_CELL, "--budget", "4", status=1)
                self.assert_verdicts(result, "failed")
                self.assertEqual(result["cells"][0]["new_status"], status)

    def test_an_old_side_that_wins_by_a_spare_thread_is_no_regression(self):
        moody = SOURCE / "harness/tests/measure/moody_pool.c"
        sides = f"{moody}:fault=spare", f"{moody}:fault=slow"
        cell = self.compare(*sides, *ONE_CELL, status=3)["cells"][0]
        self.assertEqual((cell["verdict"], cell["old_status"]), ("inconclusive", "wrong"))

    def test_fail_fast_leaves_the_other_cells(self):
        sides = self.files(adapter(), adapter("abort()"))
        options = ["--workloads", "empty,cpu", "--workers", "1", "--fail-fast"]
        self.assert_verdicts(self.compare(*sides, *options, status=1), "failed", "inconclusive")

    def test_checking_nothing_exits_3(self):
        self.compare(*self.files(adapter("abort()"), adapter()), *ONE_CELL, status=3)
        self.compare(*self.files(adapter(), adapter(create="NULL")), *ONE_CELL, status=3)
        self.compare("inline", "inline", *ONE_CELL, "--budget", "0.0001", status=3)
        self.assertIn("Could not check", self.printed)

    def test_an_inconclusive_cell_passes_unless_a_decision_is_required(self):
        sides = self.files(adapter(create='config->workers > 1 ? abort(), "" : ""'), adapter())
        options = ["--workloads", "empty:tasks=10", "--workers", "1,2", *LOOSE]
        self.assert_verdicts(self.compare(*sides, *options, status=0), "same", "inconclusive")
        self.compare(*sides, *options, "--require-decision", status=3)

    def test_no_supported_cell_exits_2(self):
        flat = adapter().replace("PB_LACKS_PARALLELISM", "PB_LACKS_NESTED_SUBMIT")
        side = self.write("flat.c", flat)
        result = self.compare("inline", side, "--workloads", "nested", status=2)
        self.assertEqual({cell["verdict"] for cell in result["cells"]}, {"skipped"})

    def test_sources_are_linked_into_both_files(self):
        helper = self.write("helper.c", "void helper(void) {}\n")
        text = "void helper(void);\n" + adapter("helper()")
        self.compare(*self.files(text, text), "--source", helper, *ONE_CELL, *LOOSE, status=0)

    def test_the_pool_of_source_is_the_default_new_side(self):
        mine = self.write("mine.c", adapter(SLEEP))
        result = self.compare("inline", "--source", mine, *ONE_CELL, status=1)
        self.assertEqual(result["new"], "mine")
        self.assert_refused(["compare", "inline", "ring", "--source", mine], "neither side")

    def test_names_stay_text(self):
        side = self.write("<b>|*x.c", adapter("abort()"))
        self.compare("inline", side.name, *ONE_CELL, status=1)
        for name in ("compare.md", "report.html"):
            self.assertNotIn("<b>|*x", (self.folder / "out" / name).read_text())

    def test_an_interrupt_keeps_what_was_measured_and_is_no_pass(self):
        marked = adapter(f'close(creat("started", 0600)); {SLEEP}')
        side = self.write("mine.c", "#include <fcntl.h>\n" + marked)
        options = ["--workloads", "empty:tasks=100000", "--budget", "200", "--out", "out"]
        with self.start("compare", side, side, *options) as process:
            self.wait_until((self.folder / "started").exists, "a sample runs")
            process.send_signal(signal.SIGINT)
            process.communicate()
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(read_json(self.folder / "out/compare.json")["outcome"], "unchecked")

    def test_bad_input_leaves_nothing_behind(self):
        self.assert_refused(["compare"], "two sides")
        self.assert_refused(["compare", "ring"], "two sides")
        self.assert_refused(["compare", "ring", "rign"], "rign", "ring")
        self.assert_refused(["compare", "ring", "gone.c"], "gone.c", "no such file")
        self.assert_refused(["compare", "ring", "gone/"], "gone")
        self.assert_refused(["compare", "ring", "ring", "--workers", "0"], "--workers")
        self.assert_refused(["compare", "ring", "ring", "--budget", "-1"], "--budget")
        for threshold in ("-1", "nan", "3x", "", "2,5"):
            self.assert_refused(["compare", "ring", "ring", "--threshold", threshold], "percentage")
        self.assert_refused(["compare", "ring", "ring", "--against", "HEAD"], "takes no sides")
        self.assert_refused(["compare", "--against", "HEAD"], "--source")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
