"""The page and its charts, as a browser shows them."""

import shutil
import subprocess
import unittest
from pathlib import Path

from browser import Browser
from support import POOLBENCH, CommandTest, read_csv

HOSTILE_NAME = "</script><b>x"

ADAPTER = """
#include <poolbench/backend.h>
#include <stdlib.h>
static int state;
static void *create(const pb_config *config) { (void)config; return &state; }
static pb_status submit(void *pool, pb_task_fn fn, void *arg) { (void)pool; %s return PB_OK; }
static void destroy(void *pool) { (void)pool; }
PB_BACKEND(.name = "%s", .create = create, .submit = submit, .destroy = destroy,
           .lacks = PB_LACKS_PARALLELISM | PB_LACKS_WORKER_LIMIT);
"""

# Lists the labels that leave their chart or touch another. A text's box is taller than its letters.
MISPLACED_LABELS = """
Array.from(document.querySelectorAll("figure svg")).flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const labels = Array.from(svg.querySelectorAll("text"), (text) => {
    const { left, right, top, bottom, height } = text.getBoundingClientRect();
    return { name: text.textContent, left, right, top: top + height / 8, bottom: bottom - height / 8 };
  }).filter((label) => label.name.trim());
  return labels.flatMap((a, i) => [
    ...(a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom
      ? [`${svg.ariaLabel}: '${a.name}' is cut`] : []),
    ...labels.slice(0, i)
      .filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
      .map((b) => `${svg.ariaLabel}: '${a.name}' touches '${b.name}'`),
  ]);
})
"""

BRIGHTNESS = """
["backgroundColor", "color"].map((property) => getComputedStyle(document.body)[property]
  .match(/\\d+/g).slice(0, 3).reduce((sum, part) => sum + part / 3, 0))
"""


class BrowserTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def run_with_own_pool(self, submit, status=0):
        """Returns a copy of the page, alone in its folder."""
        source = self.write("pool.c", ADAPTER % (submit, HOSTILE_NAME))
        self.poolbench(
            *("run", "--source", source, "--pools", "ring,linked", "--workers", "1,2"),
            *("--workloads", "empty:tasks=200", "--samples", "2", "--out", "out"),
            status=status,
        )
        (self.folder / "alone").mkdir()
        return Path(shutil.copy(self.folder / "out/report.html", self.folder / "alone"))

    def sort_by(self, heading):
        """Clicks a heading, and returns the table's (pool, workers) from the top."""
        column = self.browser.texts("#cells th").index(heading) + 1
        self.browser.click(f"#cells th:nth-child({column})")
        pools, workers = (self.browser.texts(f"#cells td:nth-child({n})") for n in (1, 3))
        return list(zip(pools, workers))

    def test_page_works_alone_and_shows_a_name_as_text(self):
        page = self.run_with_own_pool("fn(arg);")
        browser = self.browser
        browser.open(page)
        self.assertIn(HOSTILE_NAME, browser.texts("#cells td"))
        self.assertIn(HOSTILE_NAME, browser.texts("svg text"))
        self.assertEqual(browser.texts("b"), [])
        self.assertEqual(len(browser.texts("script")), 1)
        self.assertEqual(browser.evaluate(MISPLACED_LABELS), [])

        rows = read_csv(self.folder / "out/results.csv")
        rows.sort(key=lambda row: float(row["tasks_per_second"]))
        slowest_first = [(row["pool"], row["workers"]) for row in rows]
        self.assertEqual(self.sort_by("Tasks/s"), slowest_first)
        self.assertEqual(self.sort_by("Tasks/s"), slowest_first[::-1])
        by_name = [pool for pool, _ in self.sort_by("Pool")]
        self.assertEqual(by_name[::2], [HOSTILE_NAME, "linked", "ring"])
        self.assertEqual(browser.problems, [])

        browser.open(page, width=360, scheme="dark")
        self.assertEqual(browser.evaluate("document.documentElement.scrollWidth"), 360)
        background, text = browser.evaluate(BRIGHTNESS)
        self.assertLess(background, 50)
        self.assertGreater(text, 200)
        self.assertEqual(browser.problems, [])

    def test_failed_cells_are_named_and_sort_last(self):
        self.browser.open(self.run_with_own_pool("(void)fn, (void)arg; abort();", status=1))
        self.assertIn(f"{HOSTILE_NAME} crashed", self.browser.texts("#findings li")[0])
        self.assertIn("crashed", self.browser.texts("svg text"))
        reasons = [row["reason"] for row in read_csv(self.folder / "out/results.csv")]
        self.assertCountEqual(self.browser.texts(".reasons dd"), filter(None, reasons))
        for _ in ("ascending", "descending"):
            last_two = [pool for pool, _ in self.sort_by("CPU a task")[-2:]]
            self.assertEqual(last_two, [HOSTILE_NAME] * 2)

    def test_a_long_table_filters_and_shows_all_on_request(self):
        made_up_run = Path(POOLBENCH).with_name("made-up-run")
        subprocess.run([made_up_run, self.folder, "2", "60", "5"], check=True)
        self.poolbench("report", self.folder, "--max-workloads", "1")
        browser = self.browser
        browser.open(self.folder / "report.html")
        shown = "[...cells.tBodies[0].rows].filter((row) => row.checkVisibility()).length"
        self.assertEqual(browser.evaluate(shown), 500)
        browser.click("input")
        browser.call("Input.insertText", text="Tasks=1059 capacity=17")
        self.assertEqual(browser.evaluate(shown), 5)
        browser.evaluate("document.querySelector('input').select()")
        browser.call("Input.insertText", text=" ")
        browser.click(".more")
        self.assertEqual(browser.evaluate(shown), 600)
        self.assertEqual(browser.problems, [])

    def test_no_label_of_the_hardest_charts_collides_or_is_cut(self):
        gallery = Path(POOLBENCH).with_name("chart-gallery")
        drawn = subprocess.run([gallery, self.folder], capture_output=True, check=True)
        self.assertEqual(drawn.stderr, b"")
        self.browser.open(self.folder / "report.html")
        charts = len(list(self.folder.glob("charts/*.gp")))
        self.assertGreater(charts, 24)
        self.assertEqual(len(self.browser.texts("figure svg")), charts)
        self.assertEqual(self.browser.evaluate(MISPLACED_LABELS), [])
        self.assertEqual(self.browser.problems, [])

        labels = [text.replace("\u2060", "") for text in self.browser.texts("svg text")]
        for name in ("`touch ran`", 'it\'s "so" \\n\\', "a_b^c {/Symbol d} @e 100% %s",
                     "&#x3c; & &amp; # ;", "=1+1 #1 '2 \"3 `4"):
            self.assertIn(name, labels)
        self.assertEqual(list(self.folder.rglob("ran")), [])


if __name__ == "__main__":
    unittest.main()
