"""What `verify` says of a fault of weak memory, down to the lines."""

import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "verify"))
from checking import VerifyTest  # noqa: E402
from corpus import specimen  # noqa: E402

EXPLORE = ["--engines", "explore", "--scenarios", "exactly_once,wait_idle"]


class WeakMemory(VerifyTest):
    def line_after(self, words, source):
        """The source line that the output names after `words`."""
        found = re.search(words + r"\S*\.c:(\d+)", " ".join(self.last.stdout.split()))
        self.assertTrue(found, self.last.stdout)
        return source.read_text().splitlines()[int(found.group(1)) - 1]

    def test_the_stale_load_and_the_line_to_strengthen_are_named(self):
        source = specimen("producer_fence_acq_rel").source(self.folder)
        for compiler in ("gcc", "clang"):
            with self.subTest(compiler):
                self.finding("--source", source, "--cc", compiler, *EXPLORE, out=compiler)
                self.assertIn("does not happen under sequential consistency", self.last.stdout)
                self.assertIn("load", self.line_after(r"The relaxed load by \w+ (?:\d )?at ", source))
                weakened = self.line_after("Strengthening the fence at ", source)
                self.assertIn("atomic_thread_fence(memory_order_acq_rel)", weakened)

    def test_it_passes_under_sequential_consistency(self):
        source = specimen("producer_fence_acq_rel").source(self.folder)
        self.verify("--source", source, "--sequential", *EXPLORE, schedules=20_000)


if __name__ == "__main__":
    unittest.main()
