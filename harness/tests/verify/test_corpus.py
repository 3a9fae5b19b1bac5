"""A quick seeded pass over the specimen pools. benchmarks/verify/campaign.py is the long one."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor

from checking import VerifyTest
from corpus import specimen, specimens
from support import SOURCE

NEED_FORK = {"exit_in_forked_child"}


class CorpusTest(VerifyTest):
    def for_each(self, chosen, check):
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
            for each, future in [(each, threads.submit(check, each)) for each in chosen]:
                with self.subTest(each.name):
                    future.result()

    def find(self, each, engine, *arguments):
        source = each.source(self.folder)
        return self.finding("--source", source, "--engines", engine, *arguments, out=each.name)

    def test_every_faulty_pool_is_found(self):
        self.for_each(
            specimens("faulty", "weak"),
            lambda each: self.find(each, "stress" if each.name in NEED_FORK else "explore"),
        )

    def test_every_correct_pool_passes_every_engine(self):
        def check(each):
            self.verify("--source", each.path, "--budget", 1, schedules=3000, out=each.name)

        self.for_each(specimens("correct"), check)

    def test_tsan_finds_real_races_among_fences_and_futexes(self):
        def check(each):
            self.assertEqual(self.find(each, "tsan")["kind"], "data race")

        names = ["fence_before_last_write", "fence_missing_after_task", "futex_racy_sleeper_count"]
        self.for_each(map(specimen, names), check)

    def test_stress_alone_names_each_kind_of_fault(self):
        kinds = {
            "one_waiter_released": ("deadlock", "PB_LACKS_MANY_WAITERS"),
            "create_failure_leaks": ("leak", "PB_LACKS_CLEAN_FAILURE"),
            "unchecked_allocation": ("crash", "PB_LACKS_CLEAN_FAILURE"),
            "lock_destroyed_held": ("misuse of threads", None),
            "destroy_drops_backlog": ("broken promise", "PB_LACKS_DRAIN"),
        }
        scenarios = "create_destroy,many_waiters,allocation_failure,destroy_backlog"

        def check(each):
            found = self.find(each, "stress", "--scenarios", scenarios)
            self.assertEqual((found["kind"], found["waiver"]), kinds[each.name])

        self.for_each(map(specimen, kinds), check)

    def test_the_examples_show_what_they_say(self):
        examples = SOURCE / "examples/faulty"
        self.assertEqual(self.finding("--source", examples / "racy.c")["kind"], "data race")
        self.assertEqual(self.finding("--source", examples / "lost_wakeup.c")["kind"], "deadlock")


if __name__ == "__main__":
    unittest.main()
