"""Each program in cases/ gets the verdict that it states, and each finding replays."""

import re
import unittest

from running import run

SCHEDULES = 1000
# A search ends at its finding. How soon depends on the addresses of the code, and so on the build.
MOST_SCHEDULES = 50 * SCHEDULES
CASES = {
    name: expected
    for name, expected in (line.split("\t") for line in run().splitlines())
    if expected
}


def finding(output):
    return re.sub(r"covered: .*\n", "", output)


class Cases(unittest.TestCase):
    def test_each_case(self):
        self.assertGreater(len(CASES), 50)
        for name, expected in CASES.items():
            with self.subTest(name):
                output = run(name, SCHEDULES if expected == "^pass$" else MOST_SCHEDULES)
                self.assertRegex(output, re.compile(expected, re.MULTILINE | re.DOTALL))
                for schedule in re.findall(r"^schedule: (.*)", output, re.MULTILINE):
                    self.assertEqual(finding(run(name, 1, REPLAY=schedule)), finding(output))

    def test_a_seed_repeats_its_search(self):
        outputs = [run("lost_update", SCHEDULES, SEED=seed) for seed in (5, 5)]
        self.assertEqual(*outputs)

    def test_every_seed_gives_a_minimal_schedule(self):
        for seed in range(10):
            self.assertEqual(run("lost_update", SCHEDULES, SEED=seed).count("is pre-empted"), 1)

    def test_a_small_case_is_searched_exhaustively(self):
        self.assertRegex(run("release_publishes", 20000), "bound [4-6]")

    def test_a_damaged_schedule_is_refused(self):
        for schedule in ("", "2", "1a", "1azaa", "1aaa!", "1aaa________a"):
            self.assertIn("refused:", run("lost_update", 1, REPLAY=schedule))

    def test_a_schedule_of_another_program_says_so(self):
        self.assertIn("no longer fits", run("release_publishes", 1, REPLAY="1aabz"))


if __name__ == "__main__":
    unittest.main()
