"""The memory model against the axioms of RC11. RANDOM_LITMUS sets the number of random tests."""

import os
import random
import re
import unittest

import rc11
from running import run

ORDERS = {"": 0, "acq": 2, "rel": 3, "acq_rel": 4, "sc": 5}
ALLOWED, FORBIDDEN = True, False

# The test, its telling outcome, and the verdict in the literature. The nth W stores n.
STANDARD = {
    "SB": ("Wx Ry | Wy Rx", (0, 0), ALLOWED),
    "SB, release and acquire": ("Wx.rel Ry.acq | Wy.rel Rx.acq", (0, 0), ALLOWED),
    "SB, seq_cst": ("Wx.sc Ry.sc | Wy.sc Rx.sc", (0, 0), FORBIDDEN),
    "SB, one acquire": ("Wx.sc Ry.sc | Wy.sc Rx.acq", (0, 0), ALLOWED),
    "SB, one release": ("Wx.sc Ry.sc | Wy.rel Rx.sc", (0, 0), ALLOWED),
    "SB, fences": ("Wx F.sc Ry | Wy F.sc Rx", (0, 0), FORBIDDEN),
    "SB, one fence": ("Wx F.sc Ry | Wy Rx", (0, 0), ALLOWED),
    "SB, acq_rel fences": ("Wx F.acq_rel Ry | Wy F.acq_rel Rx", (0, 0), ALLOWED),
    "SB, a fence and seq_cst": ("Wx F.sc Ry | Wy.sc Rx.sc", (0, 0), FORBIDDEN),
    "SB, updates": ("Ux.sc Ry | Uy.sc Rx", (0, 0, 0, 0), ALLOWED),
    "MP": ("Wx Wy | Ry Rx", (2, 0), ALLOWED),
    "MP, release and acquire": ("Wx Wy.rel | Ry.acq Rx", (2, 0), FORBIDDEN),
    "MP, release only": ("Wx Wy.rel | Ry Rx", (2, 0), ALLOWED),
    "MP, acquire only": ("Wx Wy | Ry.acq Rx", (2, 0), ALLOWED),
    "MP, fences": ("Wx F.rel Wy | Ry F.acq Rx", (2, 0), FORBIDDEN),
    "MP, a fence and an acquire": ("Wx F.rel Wy | Ry.acq Rx", (2, 0), FORBIDDEN),
    "MP, a release and a fence": ("Wx Wy.rel | Ry F.acq Rx", (2, 0), FORBIDDEN),
    "MP, swapped fences": ("Wx F.acq Wy | Ry F.rel Rx", (2, 0), ALLOWED),
    "CoRR": ("Wx | Rx Rx", (1, 0), FORBIDDEN),
    "CoRR, fences": ("Wx | Rx F.sc Rx", (1, 0), FORBIDDEN),
    "CoRR, two readers": ("Wx | Wx | Rx Rx | Rx Rx", (1, 2, 2, 1), FORBIDDEN),
    "CoWW": ("Wx Wx | Rx Rx", (2, 1), FORBIDDEN),
    "CoWW, fences": ("Wx F.sc Wx | Rx F.sc Rx", (2, 1), FORBIDDEN),
    "CoRW": ("Rx Wx | Wx | Rx Rx", (2, 1, 2), FORBIDDEN),
    "CoRW, fences": ("Rx F.sc Wx | Wx | Rx Rx", (2, 1, 2), FORBIDDEN),
    "CoWR": ("Wx Rx | Wx Rx", (2, 1), FORBIDDEN),
    "CoWR, fences": ("Wx F.sc Rx | Wx F.sc Rx", (2, 1), FORBIDDEN),
    "IRIW": ("Wx | Wy | Rx Ry | Ry Rx", (1, 0, 2, 0), ALLOWED),
    "IRIW, acquire": ("Wx.sc | Wy.sc | Rx.acq Ry.acq | Ry.acq Rx.acq", (1, 0, 2, 0), ALLOWED),
    "IRIW, seq_cst": ("Wx.sc | Wy.sc | Rx.sc Ry.sc | Ry.sc Rx.sc", (1, 0, 2, 0), FORBIDDEN),
    "IRIW, fences": ("Wx | Wy | Rx F.sc Ry | Ry F.sc Rx", (1, 0, 2, 0), FORBIDDEN),
    "IRIW, acq_rel fences": ("Wx | Wy | Rx F.acq_rel Ry | Ry F.acq_rel Rx", (1, 0, 2, 0), ALLOWED),
    "WRC": ("Wx | Rx Wy | Ry Rx", (1, 2, 0), ALLOWED),
    "WRC, release and acquire": ("Wx | Rx Wy.rel | Ry.acq Rx", (1, 2, 0), FORBIDDEN),
    "WRC, fences": ("Wx | Rx F.rel Wy | Ry F.acq Rx", (1, 2, 0), FORBIDDEN),
    "RWC, fences": ("Wx | Rx F.sc Ry | Wy F.sc Rx", (1, 0, 0), FORBIDDEN),
    "sequence, update": ("Wx Wy.rel | Uy | Ry.acq Rx", (2, 12, 0), FORBIDDEN),
    "sequence, update, fences": ("Wx F.rel Wy | Uy | Ry F.acq Rx", (2, 12, 0), FORBIDDEN),
    "sequence, no release": ("Wx Wy | Uy | Ry.acq Rx", (2, 12, 0), ALLOWED),
    "sequence, own store": ("Wx Wy.rel Wy | Ry.acq Rx", (3, 0), FORBIDDEN),
    "sequence, broken": ("Wx Wy.rel | Ry Wy | Ry.acq Rx", (2, 3, 0), ALLOWED),
    "sequence, broken, fences": ("Wx F.rel Wy | Ry Wy | Ry F.acq Rx", (2, 3, 0), ALLOWED),
    "atomicity": ("Ux | Ux", (0, 0), FORBIDDEN),
}


def parse(text):
    def operation(word):
        head, _, order = word.partition(".")
        return head[0], head[1:] or "x", ORDERS[order]

    return [[operation(word) for word in thread.split()] for thread in text.split("|")]


def observe(threads, schedules=8000, **environment):
    text = "|".join("".join(f"{k}{v}{o}" for k, v, o in thread) for thread in threads)
    output = run("litmus", schedules, text, **environment)
    assert output.endswith("pass\n"), output
    return {tuple(map(int, line.split())) for line in re.findall(r"outcome: =(.*)", output)}


def random_program(source):
    orders = {"R": (0, 2, 5), "W": (0, 3, 5), "U": (0, 2, 3, 4, 5), "F": (2, 3, 4, 5, 5, 5)}

    def operation(kinds):
        kind = source.choice(kinds)
        return kind, source.choice("xy"), source.choice(orders[kind])

    def thread():
        middle = [operation("FFFRW")] if source.random() < 0.6 else []
        return [operation("WWWRU"), *middle, operation("RRRWU")]

    return [thread() for _ in range(source.choice((2, 3, 3)))]


class Litmus(unittest.TestCase):
    def test_standard_tests_show_every_allowed_outcome_and_no_other(self):
        for name, (text, telling, verdict) in STANDARD.items():
            with self.subTest(name):
                allowed = rc11.Program(parse(text)).outcomes()
                self.assertEqual(telling in allowed, verdict)
                self.assertEqual(observe(parse(text)), allowed)

    def test_random_tests_show_no_forbidden_outcome(self):
        for seed in range(int(os.environ.get("RANDOM_LITMUS", 40))):
            threads = random_program(random.Random(seed))
            with self.subTest(threads=threads):
                seen = observe(threads, 2000)
                self.assertTrue(seen)
                self.assertEqual(seen - rc11.Program(threads).outcomes(), set())

    def test_membarrier_stands_in_for_the_other_threads_fence(self):
        self.assertEqual(observe(parse("Wx Ry | Wy M Rx")), {(0, 1), (2, 0), (2, 1)})
        self.assertEqual(observe(parse("Wx Wy | Ry M Rx")), {(0, 0), (0, 1), (2, 1)})

    def test_sequential_mode_has_no_stale_load(self):
        self.assertEqual(observe(parse("Wx Ry | Wy Rx"), SEQUENTIAL=1), {(0, 1), (2, 0), (2, 1)})

    def test_the_stated_limits_are_real(self):
        self.assertNotIn((2, 1), observe(parse("Rx Wy | Ry Wx")))
        two_plus_two = parse("Wx Wy Ry | Wy Wx Rx")
        self.assertEqual(rc11.Program(two_plus_two).outcomes() - observe(two_plus_two), {(3, 1)})


if __name__ == "__main__":
    unittest.main()
