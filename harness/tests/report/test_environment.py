"""`report` and `advise` on machines that get in their way."""

import os
import resource
import shutil
import subprocess
import unittest
from pathlib import Path

from support import POOLBENCH, CommandTest, limit, memory_cap, one_cpu, read_json

HEADER = "arrival_ms,cpu_ms\n"
REPORT = ("report", "run")
ADVISE = ("advise", "t.csv", "--pools=ring", "--workers=1", "--budget=0.2", "--speed=1.5")
NOBODY = 65534


class EnvironmentTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("t.csv", HEADER + "0,0.25\n1.5,0.25\n3,0.25\n")
        self.make_up("run", 2, 1, 1)

    def make_up(self, *arguments):
        tool = Path(POOLBENCH).with_name("made-up-run")
        subprocess.run([tool, *map(str, arguments)], cwd=self.folder, check=True)

    def files(self, name):
        folder = self.folder / name
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def winner(self):
        return read_json(self.folder / "out/advice.json")["winner"]

    def plain_user(self):
        """Options that keep root's privileges from the program."""
        if os.geteuid() != 0:
            return {}
        options = dict(user=NOBODY, group=NOBODY, extra_groups=[])
        subprocess.run(["chmod", "-R", "a+rwX", self.folder], check=True)
        try:
            self.poolbench("--version", **options)
        except OSError:
            self.skipTest("no other user can run this build")
        return options

    def test_a_full_disk_leaves_the_earlier_report_whole(self):
        self.poolbench(*REPORT)
        before = self.files("run")
        for size in (0, 3000, len(before[Path("report.html")]) - 1):
            done = self.poolbench(*REPORT, preexec_fn=limit(resource.RLIMIT_FSIZE, size), status=3)
            self.assertIn("File too large", done.stderr)
            after = self.files("run")
            self.assertEqual([name for name in {*before, *after} if before.get(name) != after.get(name)], [])

    def test_advice_that_cannot_be_saved_is_still_given(self):
        done = self.poolbench(*ADVISE, "--out=out", preexec_fn=limit(resource.RLIMIT_FSIZE, 700), status=3)
        self.assertIn("Use ring with 1 worker", done.stdout)
        self.assertRegex(done.stderr, "advice.json.*File too large")
        self.assertEqual({path.suffix for path in self.files("out")}, {".bin"})

        (self.folder / "late/saturation.bin").mkdir(parents=True)
        done = self.poolbench(*ADVISE, "--out=late")
        self.assertIn("saturation.bin", done.stderr)
        summary = read_json(self.folder / "late/advice.json")["summary"]
        self.assertRegex(summary, "^Use ring.*saturates could not be measured")

    def test_a_read_only_folder(self):
        user = self.plain_user()
        (self.folder / "run").chmod(0o555)
        self.addCleanup((self.folder / "run").chmod, 0o755)
        self.assertRegex(self.poolbench(*REPORT, status=2, **user).stderr, "--out.*'run': Permission denied")
        self.assertIn("'run': Permission denied", self.poolbench(*ADVISE, "--out=run", status=2, **user).stderr)
        self.poolbench(*REPORT, "--out=out", **user)

    def test_no_process_can_start(self):
        confined = dict(self.plain_user(), preexec_fn=limit(resource.RLIMIT_NPROC, 1), status=3)
        confined["env"] = {"ASAN_OPTIONS": "detect_leaks=0"}  # that check needs a thread
        message = self.poolbench(*REPORT, **confined).stderr
        self.assertIn("fork", message)
        self.assertNotIn("Install", message)
        self.assertTrue((self.folder / "run/report.html").exists())
        self.poolbench(*ADVISE, "--out=out", **confined)
        self.assertRegex(read_json(self.folder / "out/advice.json")["summary"], "^No candidate.*fork")

    def test_advice_names_the_sizes_that_had_no_threads(self):
        arguments = (*ADVISE[:3], "--workers=1000,1", "--out=out")
        self.poolbench(*arguments, preexec_fn=memory_cap(1024), status=3)
        summary = read_json(self.folder / "out/advice.json")["summary"]
        self.assertRegex(summary, "^Use ring with 1 worker.*could not run 1 .*1000 workers.*thread")

    def test_input_too_large_for_a_memory_cap(self):
        self.write("t.csv", HEADER + "0,1\n" * 1_100_000)
        self.make_up("large", 20, 40, 5)
        for arguments in (ADVISE, ("report", "large")):
            done = self.poolbench(*arguments, "--out=out", preexec_fn=memory_cap(40), status=3)
            self.assertIn("out of memory", done.stderr)
            self.assertFalse((self.folder / "out").exists())

    def test_one_usable_cpu(self):
        self.poolbench(*REPORT, "--out=free")
        self.poolbench(*REPORT, "--out=confined", preexec_fn=one_cpu)
        self.assertTrue(self.files("free") == self.files("confined"))
        self.poolbench(*ADVISE[:3], "--budget=0.2", "--out=out", preexec_fn=one_cpu)
        self.assertEqual([each["workers"] for each in read_json(self.folder / "out/advice.json")["candidates"]], [1])
        done = self.poolbench(*ADVISE[:3], "--speed=6", preexec_fn=one_cpu, status=3)
        self.assertIn("1.5 CPUs of work, and this machine has 1.", done.stderr)

    def test_a_closed_pipe_loses_nothing(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.poolbench(*REPORT, stdout=writer, stderr=writer)
        self.assertIn("</html>", (self.folder / "run/report.html").read_text())
        self.poolbench(*ADVISE, "--out=out", stdout=writer, stderr=writer)
        self.assertEqual(self.winner()["pool"], "ring")

    def test_advice_needs_no_gnuplot(self):
        done = self.poolbench(*ADVISE, "--out=out", env={"PATH": str(self.folder)})
        self.assertIn("Install gnuplot", done.stderr)
        self.assertIn("Use ring", (self.folder / "out/report.html").read_text())

    def test_a_locale_with_decimal_commas(self):
        self.write("numbers", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n')
        if shutil.which("localedef"):
            subprocess.run(["localedef", "-c", "-i", "numbers", "./commas"], cwd=self.folder, capture_output=True)
        commas = {"LOCPATH": str(self.folder), "LC_ALL": "", "LANG": "C", "LC_NUMERIC": "commas"}
        shown = subprocess.run(["env", "printf", "%.1f", "1"], env={**os.environ, **commas}, capture_output=True)
        if shown.stdout != b"1,0":
            self.skipTest("no locale can be built here")
        self.poolbench(*REPORT, "--out=points")
        self.poolbench(*REPORT, "--out=other", env=commas)
        self.assertTrue(self.files("points") == self.files("other"))
        done = self.poolbench(*ADVISE, "--out=out", env=commas)
        self.assertIn("CPU time:     0.75 ms", done.stdout)
        self.assertEqual(read_json(self.folder / "out/advice.json")["speed"], 1.5)


if __name__ == "__main__":
    unittest.main()
