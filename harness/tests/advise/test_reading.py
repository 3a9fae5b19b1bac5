"""What `advise --dry-run` makes of traces as people save them."""

import itertools
import json
import resource
import subprocess
import unittest

from support import SOURCE, CommandTest, limit, memory_cap

CLEAN = "arrival_ms,cpu_ms,blocked_ms\n0,1.5,0\n250,2.25,10\n1000,0.25,0\n"
UNDERSTOOD = """\
Tasks:        3
Span:         1 s
CPU time:     4 ms
Blocked time: 10 ms
Offered load: 0.004 CPUs
"""


class ReadingTest(CommandTest):
    def understood(self, content, *arguments):
        return self.poolbench("advise", self.write("t.csv", content), "--dry-run", *arguments).stdout

    def test_forms_of_one_trace(self):
        header, *rows = CLEAN.splitlines()
        forms = {
            "clean": CLEAN,
            "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
            "tabs": CLEAN.replace(",", "\t"),
            "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
            "spreadsheet titles": CLEAN.replace(header, "Arrival (ms),CPU [ms],Blocked Time (ms)"),
            "quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in [header, *rows]),
            "title and blank rows": "Exported trace\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
            "extra columns": "\n".join(f"x,{line},y" for line in [header, *rows]),
            "unsorted": "\n".join([header, *reversed(rows)]),
            "units on values": "arrival,cpu,blocked\n0s,1500us,\n250ms,2.25ms,10ms\n1s,250 us,0ms\n",
            "timestamps": f"{header}\n2026-12-31T23:59:59.5Z,1.5,0\n2026-12-31T23:59:59.75Z,2.25,10\n"
            "2027-01-01T01:00:00.5+01:00,0.25,0\n",
            "epoch": f"{header}\n1798761600000,1.5,0\n1798761600250,2.25,10\n1798761601000,0.25,0\n",
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.understood(content), UNDERSTOOD)
        renamed = CLEAN.replace("cpu_ms", "duration_ms")
        self.assertEqual(self.understood(renamed, "--column", "cpu=duration_ms"), UNDERSTOOD)

    def test_faults_name_line_column_and_cause(self):
        family = "id,parent,arrival_ms,cpu_ms\n"
        for content, *words in [
            ("arrival_ms,cpu\n0,5\n", "line 2, column 2", "unit"),
            ("arrival_ms,cpu_ms\n0,1\n1,-2\n", "line 3, column 2", "negative"),
            ("arrival_ms,cpu_ms\n0,fast\n", "line 2, column 2", "fast"),
            (family + "a,,0,1\nb,c,1,1\n", "line 3, column 2", "'c'"),
            (family + "a,b,0,1\nb,a,0,1\n", "column 2", "cycle"),
            (family + "a,,0,1\na,,1,1\n", "line 3, column 1"),
            ('arrival_ms,cpu_ms\n0,"1,234"\n', "line 2, column 2", "ambiguous"),
            ("start,took\n0,1\n", "--column arrival="),
            ("arrival_ms,cpu_ms\n", "no tasks"),
            ("", "empty"),
        ]:
            with self.subTest(content):
                self.assert_refused(["advise", self.write("t.csv", content), "--dry-run"], *words)

    def test_a_last_row_called_total_goes_only_if_it_is_no_task(self):
        named = "id,arrival_ms,cpu_ms\na,10,1\nb,20,2\n"
        for content, tasks, note in [
            (CLEAN + "Total,4,10\n", 3, "line 5 is a row of totals"),
            (named + "Total,,3\n\n", 2, "line 4 is a row of totals"),
            ((named + "Grand total:,30,3\n").replace("\n", "\r\n"), 2, "line 4 is a row of totals"),
            (named + "total,30,7\n", 3, "line 4 is read as a task"),
            (named + "total,25,3\n", 3, "line 4 is read as a task"),
            (named.replace("id", "name") + "Totals,25,1", 3, "line 4 is read as a task"),
        ]:
            with self.subTest(content):
                done = self.poolbench("advise", self.write("t.csv", content), "--dry-run")
                self.assertIn(f"Tasks:        {tasks}\n", done.stdout)
                self.assertIn(note, done.stderr)
        self.assert_refused(["advise", self.write("t.csv", named + "total,5,-1"), "--dry-run"], "negative")

    def test_ids_whose_hashes_collide_stay_apart(self):
        ids = ["".join(parts) for parts in itertools.product(("aa", "b@"), repeat=6)]
        rows = [f"{name},{ids[i - 1] if i % 2 else ''},{i},1\n" for i, name in enumerate(ids)]
        told = self.understood("id,parent,arrival_ms,cpu_ms\n" + "".join(reversed(rows)))
        self.assertIn("Children:     32, under 32 from outside", told)

    def test_reading_takes_little_memory_beyond_the_tasks(self):
        rows = "".join(f"{i},{i - 1 if i % 4 else ''},{i},1,{'x' * 60}\n" for i in range(250_000))
        trace = self.write("t.csv", "id,parent,arrival_ms,cpu_us,remark\n" + rows)
        caps = memory_cap(1024), limit(resource.RLIMIT_DATA, 28 << 20)
        done = self.poolbench("advise", trace, "--dry-run", preexec_fn=lambda: [cap() for cap in caps])
        self.assertIn("187500, under 62500", done.stdout)

    def test_a_pipe_reads_as_a_file_does(self):
        with self.start("advise", "/dev/stdin", "--dry-run", stdin=subprocess.PIPE) as process:
            self.assertEqual(process.communicate(CLEAN)[0], UNDERSTOOD)

    def test_a_file_past_the_limit_is_refused_unread(self):
        with open(self.folder / "huge.csv", "wb") as file:
            file.truncate(3 << 30)
        self.assert_refused(["advise", "huge.csv", "--dry-run"], "limit of 2 GiB")

    def test_chrome_trace_says_when_starts_stand_in(self):
        slices = [dict(ph="X", name="job", pid=1, tid=i, ts=1000 * i + 500, dur=300) for i in range(3)]
        told = self.understood(json.dumps({"traceEvents": slices}))
        self.assertIn("Tasks:        3\nSpan:         2 ms\nCPU time:     0.9 ms", told)
        self.assertIn("start times", told)
        flows = []
        for i in range(3):
            flows.append(dict(ph="s", id=i, name="post", cat="q", pid=1, tid=9, ts=100 * i))
            flows.append(dict(ph="f", bp="e", id=i, name="post", cat="q", pid=1, tid=i, ts=1000 * i + 500))
        told = self.understood(json.dumps(slices + flows))
        self.assertIn("Span:         0.2 ms", told)
        self.assertNotIn("start times", told)

    def test_examples_are_read(self):
        examples = list((SOURCE / "examples/traces").glob("*.csv"))
        self.assertEqual(len(examples), 2)
        for path in examples:
            rows = len(path.read_text().splitlines()) - 1
            self.assertIn(f"Tasks:        {rows}\n", self.poolbench("advise", path, "--dry-run").stdout)


if __name__ == "__main__":
    unittest.main()
