"""Runs that are cut short, split into shards, or stored by another release."""

import json
import os
import random
import resource
import shutil
import signal
import time
import unittest

from running import HERE, MOODY, RunTest, plan
from support import limit, read_csv, read_json

KILLS = int(os.environ.get("POOLBENCH_KILLS", 4))
POOLS, CELLS = "ring,linked,inline", 3


class CutShort(RunTest):
    def journal(self):
        path = self.folder / "out/journal.jsonl"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [entry for entry in map(json.loads, lines) if "sample" in entry]

    def finished(self):
        """The samples that the journal holds, each by its cell, number and time."""
        return {(e["cell"], e["number"], round(e["sample"]["real_time"])) for e in self.journal()}

    def stored(self, folder="out"):
        rows = self.samples(folder)
        return {(r["family_index"], r["repetition_index"], round(r["real_time"])) for r in rows}

    def start_sampling(self, arguments, **options):
        before = self.finished()
        process = self.start(*arguments, **options)
        self.addCleanup(process.kill)
        self.wait_until(lambda: self.finished() - before, "a new sample is in the journal")
        return process

    def assert_complete(self, samples):
        self.assertEqual([r["samples"] for r in self.rows()], [str(samples)] * CELLS)
        self.assertEqual(len(self.samples()), samples * CELLS)
        self.assertFalse(list(self.folder.glob("out/*.jsonl")))

    def test_kill_at_random_moments_loses_no_sample_and_leaves_no_child(self):
        samples, chance, seen = 20 * KILLS, random.Random(6), set()
        arguments = plan(POOLS, samples=samples)
        for _ in range(KILLS):
            with self.start_sampling(arguments) as process:
                time.sleep(chance.uniform(0, 0.03))
                process.send_signal(signal.SIGKILL)
            self.assertEqual(process.returncode, -signal.SIGKILL)
            self.assert_no_process_left()
            for path in self.folder.glob("out/*.json"):
                read_json(path)
            seen |= self.finished()
            arguments = ["run", "--resume", "out"]
        self.poolbench("report", "out", "--out", "partial", status=None)
        self.assertEqual(self.stored("partial"), seen)
        self.poolbench(*arguments)
        self.assert_complete(samples)
        self.assertLessEqual(seen, self.stored())

    def test_ctrl_c_saves_and_the_folder_is_not_shared(self):
        def heed_ctrl_c():  # a shell starts background jobs with it ignored
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        with self.start_sampling(plan(POOLS, samples=5000), preexec_fn=heed_ctrl_c) as process:
            self.assert_refused(plan(), "in use")
            self.assert_refused(["run", "--resume", "out"], "in use")
            self.wait_until(lambda: len(self.journal()) >= 20 * CELLS, "20 rounds are done")
            order = [entry["cell"] for entry in self.journal()]
            process.send_signal(signal.SIGINT)
            _, message = process.communicate()
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertIn("poolbench run --resume out", message)
        self.assertGreaterEqual(len(self.samples()), len(order))
        self.assertEqual({row["status"] for row in self.rows()}, {"ok"})
        rounds = {tuple(order[i : i + CELLS]) for i in range(0, 20 * CELLS, CELLS)}
        self.assertEqual({frozenset(cells) for cells in rounds}, {frozenset(range(CELLS))})
        self.assertGreater(len(rounds), 1, "each round has an order of its own")

    def test_a_full_disk_keeps_whole_samples(self):
        confine = limit(resource.RLIMIT_FSIZE, 8000)
        done = self.poolbench(*plan(POOLS, samples=20), preexec_fn=confine, status=3)
        self.assertIn("cannot write", done.stderr)
        self.assertTrue((self.folder / "out/journal.jsonl").read_text().endswith("}\n"))
        seen = self.finished()
        self.assertTrue(seen)
        with open(self.folder / "out/journal.jsonl", "a") as torn:
            torn.write('{"cell":0,"num')
        self.poolbench("run", "--resume", "out")
        self.assert_complete(20)
        self.assertLessEqual(seen, self.stored())

    def test_a_shortage_that_passes_loses_no_sample(self):
        shortage = self.write("shortage", "")
        done = self.poolbench(*plan("moody", samples=2), *MOODY, status=3)
        self.assertIn("--resume", done.stderr)
        self.assertEqual(self.rows()[0]["status"], "failed")
        shortage.unlink()
        self.poolbench("run", "--resume", "out")
        document = self.document()
        document["poolbench"]["samples"] = 3  # as if it had been cut short
        self.write("out/results.json", json.dumps(document))
        seen = self.stored()
        shortage.touch()
        done = self.poolbench("run", "--resume", "out", status=3)
        self.assertIn("a sample could not be taken", done.stderr)
        self.assertEqual((self.stored(), len(seen)), (seen, 2))
        shortage.unlink()
        self.poolbench("run", "--resume", "out")
        self.assertEqual(self.rows()[0]["samples"], "3")

    def test_resuming_refuses_another_machine_or_another_pool(self):
        self.poolbench(*plan(POOLS, samples=2), *MOODY, "--budget", "0.000001", status=3)
        resume = ["run", "--resume", "out"]
        done = self.poolbench(*resume, env={"OMP_WAIT_POLICY": "passive"}, status=2)
        self.assertIn("OMP_WAIT_POLICY", done.stderr)
        self.assert_refused([*resume, *MOODY, "--cflags=-DCHANGED"], "has changed")
        stored = (self.folder / "out/results.json").read_text()
        self.write("out/results.json", stored.replace('"commit": "', '"commit": "another'))
        self.assert_refused(resume, "commit another")
        self.write("out/results.json", stored)
        self.poolbench(*resume)
        self.assertEqual([row["samples"] for row in self.rows()], ["2"] * 4)


class Shards(RunTest):
    def test_shards_split_by_workload_and_merge(self):
        workloads = "empty:tasks=10,empty:tasks=20,empty:tasks=30"
        for number in (1, 2):
            arguments = plan("ring,inline", workloads, "1,2", out=number)
            self.poolbench(*arguments, "--shard", f"{number}/2")
        self.assertEqual([row["tasks"] for row in self.rows("2")], ["20"] * 4)
        self.poolbench("report", "2", "1", "1/", "--out", "out")
        self.assertEqual([row["tasks"] for row in self.rows()], ["10"] * 4 + ["20"] * 4 + ["30"] * 4)
        self.assertEqual({row["samples"] for row in self.rows()}, {"1"})
        self.assertEqual([m["shard"] for m in self.document()["poolbench"]["machines"]].count(1), 1)

    def test_an_empty_shard_is_no_failure(self):
        self.poolbench(*plan(), "--shard", "2/2")
        self.assertEqual(self.rows(), [])


class Stored(RunTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(HERE / "format-1", self.folder / "old")

    def test_a_folder_of_format_1_still_opens(self):
        self.poolbench("report", "old", "--out", "out", status=None)
        expected = read_csv(self.folder / "old/results.csv")
        self.assertEqual(len(self.rows()), len(expected))
        for old, new in zip(expected, self.rows()):
            for column, text in old.items():
                if text != new[column]:
                    self.assertAlmostEqual(float(new[column]) / float(text), 1, msg=column)

    def test_it_can_be_compared_and_resumed(self):
        self.poolbench("compare", "old", "old", "--out", "out", status=1)
        cells = read_json(self.folder / "out/compare.json")["cells"]
        self.assertEqual([cell["verdict"] for cell in cells], ["inconclusive", "failed"] * 2)
        self.assertAlmostEqual(cells[0]["wall"]["ratio"], 1)
        before = self.samples("old")
        self.poolbench("run", "--resume", "old", status=1)
        self.assertEqual(self.samples("old"), before)

    def test_a_newer_format_is_refused_by_name(self):
        document = self.document("old")
        document["context"]["poolbench_format_version"] = 99
        self.write("old/results.json", json.dumps(document))
        commands = [["report", "old"], ["run", "--resume", "old"], ["compare", "old", "ring"]]
        commands += [["report", HERE / "format-1", "old"], ["compare", HERE / "format-1", "old"]]
        for name in ("old/results.json", "old/checkpoint.json"):
            (self.folder / "old/results.json").rename(self.folder / name)
            for command in commands:
                self.assert_refused(command, name, "version 99")
        self.assertEqual(os.listdir(self.folder), ["old"])

    def test_a_damaged_file_is_named(self):
        self.write("old/results.json", (self.folder / "old/results.json").read_bytes()[:900])
        self.assert_refused(["report", "old"], "old/results.json:")


if __name__ == "__main__":
    unittest.main()
