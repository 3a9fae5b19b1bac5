"""`advise` from trace to answer. Only gaps that no load on the machine could close are asserted."""

import re
import unittest

import traces
from support import SOURCE, CommandTest, read_json


class AdviceTest(CommandTest):
    def advise(self, content, *arguments, **options):
        trace = self.write("t.csv", content)
        self.last = self.poolbench("advise", trace, "--out", "out", "--budget", 3, *arguments, **options)
        return read_json(self.folder / "out/advice.json")

    def test_blocking_tasks_get_many_workers(self):
        advice = self.advise(traces.blocking(), "--pools", "ring")
        workers = advice["winner"]["workers"]
        self.assertGreaterEqual(workers, 20)
        self.assertIn(f'pb_pool_create(&pool, "ring", &(pb_config){{.workers = {workers}}});', self.last.stdout)
        self.assertRegex(advice["replayed"], r"^\d windows? of .* from .*\(\d+ of \d+ tasks\)$")
        self.assertIn("saturates", advice["summary"])
        self.assertIn("Use ring", (self.folder / "out/report.html").read_text())

    def test_a_size_that_cannot_keep_up_is_never_advised(self):
        advice = self.advise(traces.blocking(), "--pools", "ring", "--workers", "16,64")
        self.assertEqual(advice["winner"]["workers"], 64)
        self.assertIn("too few workers", advice["candidates"][1]["outcome"])

    def test_children_and_urgent_tasks_are_replayed(self):
        advice = self.advise(traces.nested(6), "--pools", "ring,adaptive", "--workers", 2)
        self.assertEqual((advice["goal"], advice["replayed"]), ("throughput", "the whole trace"))
        self.assertEqual({each["status"] for each in advice["candidates"]}, {"ok"})
        advice = self.advise(traces.urgent(), "--pools", "priority", "--workers", 1)
        self.assertIn("urgent", advice["measure"])

    def test_overload_names_a_speed_that_fits(self):
        trace = self.write("t.csv", "arrival_us,cpu_ms\n" + "".join(f"{i},10\n" for i in range(50)))
        message = self.poolbench("advise", trace, status=3).stderr
        speed = re.search(r"--speed (\S+) fits", message)[1]
        small = ["--pools", "ring", "--workers", 1, "--budget", 2]
        self.poolbench("advise", trace, "--speed", speed, *small)
        self.poolbench("advise", trace, "--goal", "throughput", *small)

    def test_own_pool_competes_and_a_faulty_one_is_a_finding(self):
        project = SOURCE / "examples/project"
        text = (project / "adapter.c").read_text()
        common = ["--pools", "ring", "--workers", 2, "--cflags", f"-I'{project}'"]
        common += ["--source", project / "my_pool/my_pool.c", "--source"]
        advice = self.advise(traces.nested(6), *common, self.write("good.c", text))
        self.assertEqual({advice[place]["pool"] for place in ("winner", "runner_up")}, {"my-pool", "ring"})

        lossy = text.replace("return my_pool_add", "return (size_t)arg == 5 || my_pool_add")
        advice = self.advise(traces.nested(6), *common, self.write("bad.c", lossy), status=1)
        self.assertEqual(advice["winner"]["pool"], "ring")
        self.assertEqual(advice["candidates"][1]["status"], "wrong")

        # Paced jobs are passed by address, so this pool loses one only when they come all at once.
        flat = "arrival_ms,cpu_us\n" + "".join(f"{i},10\n" for i in range(10))
        advice = self.advise(flat, "--pools", "my-pool", *common[2:], "bad.c", status=1)
        self.assertIn("when the work comes all at once (wrong: ", advice["summary"])

    def test_bad_options_make_no_folder(self):
        trace = self.write("t.csv", traces.nested(1))
        self.assert_refused(["advise", trace, "--goal", "p98"], "p99")
        self.assert_refused(["advise", trace, "--speed", "0"], "--speed")
        self.assert_refused(["advise", trace, "--pools", "rign"], "ring")
        self.assert_refused(["advise", "absent.csv"], "absent.csv")
        self.assertFalse((self.folder / "results").exists())


if __name__ == "__main__":
    unittest.main()
