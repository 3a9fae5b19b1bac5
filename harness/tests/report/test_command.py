"""poolbench report, and the files that it writes."""

import html
import json
import os
import re
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from support import POOLBENCH, CommandTest, read_csv, read_json

SMALL_RUN = ("run", "--pools", "ring,linked", "--workers", "2", "--samples", "1")


def shapes(svg):
    """All but the groups, whose unused attributes depend on what gnuplot drew before."""
    elements = ElementTree.parse(svg).iter()
    return [(each.attrib, each.text) for each in elements if not each.tag.endswith("}g")]


class ReportTest(CommandTest):
    def make_up(self, name, pools=2, workloads=1, worker_counts=2, *cpu):
        tool = Path(POOLBENCH).with_name("made-up-run")
        sizes = map(str, (pools, workloads, worker_counts))
        subprocess.run([tool, name, *sizes, *cpu], cwd=self.folder, check=True)
        return self.folder / name

    def page_text(self, name):
        page = (self.folder / name / "report.html").read_text(encoding="utf-8")
        return html.unescape(re.sub(r"<[^>]*>", " ", page))

    def chart_rows(self, path):
        """(series, x, value) for each row of a chart's data."""
        rows = [line.split("\t") for line in path.read_text().splitlines()[1:]]
        return [(row[7], float(row[0]), float(row[1])) for row in rows]

    def test_each_chart_stands_alone_and_has_the_results(self):
        run = self.make_up("run")
        self.poolbench("report", "run", "--formats", "PNG,pdf")
        scripts = list(run.glob("charts/*.gp"))
        kinds = {script.name.split("-")[0] for script in scripts}
        self.assertEqual(kinds, {"heat", "throughput", "cpu", "trade", "scaling"})
        for script in scripts:
            svg = script.with_suffix(".svg")
            drawn = shapes(svg)
            svg.unlink()
            again = subprocess.run(["gnuplot", script.name], cwd=script.parent, capture_output=True)
            self.assertEqual((again.stderr, shapes(svg)), (b"", drawn))
            self.assertEqual(script.with_suffix(".png").read_bytes()[1:4], b"PNG")
            self.assertEqual(script.with_suffix(".pdf").read_bytes()[:4], b"%PDF")

        (scaling,) = run.glob("charts/scaling-*.dat")
        drawn = {(pool, x): value for pool, x, value in self.chart_rows(scaling)}
        for row in read_csv(run / "results.csv"):
            value = drawn[f"{row['pool']}:{row['pool_options']}", int(row["workers"])]
            self.assertAlmostEqual(value / float(row["tasks_per_second"]), 1, places=4)

    def test_a_style_changes_the_charts(self):
        run = self.make_up("run")
        self.poolbench("report", "run")
        style = (run / "charts/style/style.gp").read_text()
        self.write("mine/style.gp", style.replace("0x0072b2", "0x010203"))
        self.poolbench("report", "run", "--style", "mine")
        self.assertIn("rgb(  1,   2,   3)", (run / "report.html").read_text())

        self.write("mine/style.gp", "nonsense\n")
        failed = self.poolbench("report", "run", "--style", "mine", status=3)
        self.assertIn("nonsense", failed.stderr)
        self.assertEqual(list(run.rglob("*.part")), [])

    def test_a_picture_that_is_cut_short_never_passes(self):
        self.make_up("run", 1, 1, 1)
        spoilers = [("pdf", "truncate -s 15"), ("png", "truncate -s -2"), ("svg", "sed -i '/<.defs>/d'")]
        for kind, spoil in spoilers:
            with self.subTest(kind):
                script = f"""#!/bin/sh
                    '{shutil.which("gnuplot")}' "$@"
                    for file in cpu-*.{kind}.*; do [ ! -e "$file" ] || {spoil} "$file"; done"""
                self.write("bin/gnuplot", script).chmod(0o755)
                path = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
                done = self.poolbench("report", "run", "--out", kind, "--formats", kind, env=path, status=3)
                self.assertRegex(done.stderr, rf"did not finish cpu-\S+\.{kind}")
                self.assertEqual(list(self.folder.glob(f"{kind}/charts/cpu-*.{kind}*")), [])
                self.assertTrue(list(self.folder.glob(f"{kind}/charts/throughput-*.{kind}")))

    def test_no_picture_outlives_its_data(self):
        self.make_up("two", 2, 1, 1)
        self.make_up("three", 3, 1, 1)
        self.poolbench("report", "two", "--out", "out", "--formats", "pdf")
        self.poolbench("report", "two", "--out", "out")
        self.assertTrue(list(self.folder.glob("out/charts/*.pdf")))
        self.poolbench("report", "three", "--out", "out")
        self.assertEqual(list(self.folder.glob("out/charts/*.pdf")), [])

    def test_a_missing_gnuplot_loses_nothing(self):
        no_programs = {"PATH": str(self.folder)}
        ran = self.poolbench(*SMALL_RUN, "--workloads", "empty", "--out", "run", env=no_programs)
        self.assertIn("Install gnuplot", ran.stderr)
        self.assertIn("Install gnuplot", self.page_text("run"))
        self.assertEqual(len(read_csv(self.folder / "run/results.csv")), 2)
        self.poolbench("report", "run", env=no_programs, status=3)
        self.poolbench("report", "run")
        self.assertNotIn("Install gnuplot", self.page_text("run"))
        self.assertTrue(list(self.folder.glob("run/charts/*.svg")))

    def test_shards_merge_and_missing_ones_are_named(self):
        plan = (*SMALL_RUN, "--workloads", "empty:tasks=10,empty:tasks=20,empty:tasks=30")
        for shard in "123":
            self.poolbench(*plan, "--shard", f"{shard}/3", "--out", shard)
        partial = self.poolbench("report", "1", "3", "--out", "merged")
        self.assertIn("Shards are missing", partial.stdout)
        self.assertIn("lacks: 2.", self.page_text("merged"))
        self.assertEqual(len(read_csv(self.folder / "merged/results.csv")), 4)

        self.poolbench("report", "1", "2", "3", "--out", "merged")
        self.assertNotIn("Shards are missing", self.page_text("merged"))
        self.assertEqual(len(read_csv(self.folder / "merged/results.csv")), 6)
        self.assertIn(f"poolbench {' '.join(plan)} \n", self.page_text("merged"))

        self.poolbench("report", "1", "2", "3", "--out", "1")
        self.assertEqual(len(read_csv(self.folder / "1/results.csv")), 2)

    def test_another_runs_results_are_never_replaced(self):
        self.make_up("monday")
        stored = self.make_up("friday") / "results.json"
        before = stored.read_bytes()
        self.assertIn("another run", self.poolbench("report", "monday", "--out", "friday").stdout)
        self.assertEqual(stored.read_bytes(), before)

    def test_an_unfinished_run_is_reported_as_such(self):
        with self.start(*SMALL_RUN[:-1], "1000", "--workloads", "empty", "--out", "run") as running:
            journal = self.folder / "run/journal.jsonl"
            try:
                self.wait_until(
                    lambda: journal.exists() and journal.read_text().count("\n") > 5,
                    "some samples are saved",
                )
            finally:
                running.kill()
        self.assertIn("The run is unfinished", self.poolbench("report", "run").stdout)
        self.assertIn("ok", [row["status"] for row in read_csv(self.folder / "run/results.csv")])

    def test_several_runs_give_a_trend_and_name_unlike_machines(self):
        runs = [self.make_up("a", 1, 1, 1), self.make_up("b", 1, 1, 1, "Other CPU")]
        self.poolbench("report", "a", "b", "--out", "trend")
        (trend,) = self.folder.glob("trend/charts/trend-*.dat")
        measured = [float(read_csv(run / "results.csv")[0]["tasks_per_second"]) for run in runs]
        for (_, _, drawn), value in zip(self.chart_rows(trend), measured, strict=True):
            self.assertAlmostEqual(drawn / value, 1, places=4)
        self.assertRegex(self.page_text("trend"), "(?s)unlike machines.*Other CPU")

    def test_a_large_run_has_every_cell_and_says_which_charts(self):
        run = self.make_up("run", 3, 30, 2)
        self.poolbench("report", "run", "--max-workloads", "2")
        self.assertIn("The first 2 of 30", self.page_text("run"))
        self.assertEqual(len(list(run.glob("charts/scaling-*.svg"))), 2)
        self.assertEqual((run / "report.html").read_text().count("\n<tr>"), 180)

    def test_a_timeline_has_a_chart_and_a_trace_of_every_task(self):
        self.poolbench(*SMALL_RUN, "--workloads", "sleep:tasks=6:duration=1ms", "--timeline",
                       "--out", "run")
        traces = list(self.folder.glob("run/traces/*.json"))
        self.assertEqual(len(traces), 2)
        for trace in traces:
            tasks = [event for event in read_json(trace)["traceEvents"] if event["ph"] == "X"]
            self.assertEqual(len(tasks), 6)
            self.assertGreaterEqual(min(task["dur"] for task in tasks), 1000)
            self.assertEqual(len(self.chart_rows(
                self.folder / f"run/charts/timeline-{trace.stem}.dat")), 6)

    def test_latency_has_its_percentiles(self):
        self.poolbench(*SMALL_RUN, "--workloads", "arrivals", "--out", "run")
        (chart,) = self.folder.glob("run/charts/latency-*.dat")
        self.assertIn("Over all samples together", chart.with_suffix(".gp").read_text())
        drawn = {(pool, x): value for pool, x, value in self.chart_rows(chart)}
        for row in read_csv(self.folder / "run/results.csv"):
            self.assertAlmostEqual(drawn[row["pool"], 3] / float(row["latency_p99_ns"]), 1, places=4)

    def test_a_verification_and_a_comparison_share_a_page(self):
        quick = ("--engines", "stress", "--budget", "0.5", "--out", "checks")
        self.poolbench("verify", "--pools", "ring,linked", "--shard", "1/2", *quick)
        self.poolbench("compare", "ring", "linked", "--workloads", "empty", "--workers", "1",
                       "--budget", "1", "--out", "checks", status=None)
        self.poolbench("report", "checks")
        text = self.page_text("checks")
        self.assertIn("The verification lacks: 2/2.", text)
        self.assertIn("No fault was found in ring, by the shards that are here.", text)
        comparison = read_json(self.folder / "checks/compare.json")
        self.assertIn(comparison["summary"], text)
        series, _, ratio = self.chart_rows(self.folder / "checks/charts/ratios.dat")[0]
        self.assertEqual(series, "wall time")
        self.assertAlmostEqual(ratio, comparison["cells"][0]["wall"]["ratio"], places=5)

    def test_a_pool_passes_only_if_it_did_in_every_shard(self):
        fault = {"kind": "hang", "message": "stuck", "text": "thread <1> waits"}
        for index, status, findings in ((1, "pass", []), (2, "finding", [fault])):
            pools = [{"pool": "mine", "status": status, "findings": findings}]
            stored = {"format": 1, "shard": {"index": index, "count": 2}, "pools": pools}
            self.write(f"{index}/verify.json", json.dumps(stored))
        self.poolbench("report", "1", "2", "--out", "merged")
        text = self.page_text("merged")
        self.assertIn("mine has a fault: hang", text)
        self.assertIn("thread <1> waits", text)
        self.assertNotIn("No fault was found", text)
        self.assertNotIn("Shards are missing", text)

    def test_bad_input_is_refused(self):
        self.make_up("run")
        (self.folder / "empty").mkdir()
        self.write("newer/compare.json", json.dumps({"format_version": 99}))
        self.assert_refused(["report"], "DIR")
        self.assert_refused(["report", "absent"], "no folder 'absent'")
        self.assert_refused(["report", "run", "empty"], "'empty' holds no results")
        self.assert_refused(["report", "newer"], "version 99")
        self.assert_refused(["report", "run", "--formats", "pgn"], "pgn", "png")
        self.assert_refused(["report", "run", "--style", "absent"], "--style")
        self.assertFalse((self.folder / "run/report.html").exists())


if __name__ == "__main__":
    unittest.main()
