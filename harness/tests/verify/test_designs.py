"""`verify` on the built-in designs."""

import re
import shutil
import unittest

from checking import VerifyTest
from support import RUNTIME


def scenarios_run(pool):
    checks = pool["checks"]
    return {each["name"] for check in checks for each in check["scenarios"] if each["schedules"]}


class DesignsTest(VerifyTest):
    def test_every_design_passes_a_short_seeded_run(self):
        pools = self.verify("--engines", "explore", schedules=3000)
        self.assertGreaterEqual(len(pools), 6)
        for pool in pools:
            self.assertLessEqual({"exactly_once", "join", "shutdown"}, scenarios_run(pool))
        self.assertGreater(max(len(pool["checks"]) for pool in pools), 1, "no variant was checked")
        waived = [each for each in pools[0]["skipped"] if "PB_LACKS" in each["reason"]]
        self.assertEqual(waived, [], "the default design waives nothing")

    def test_every_design_passes_on_real_threads(self):
        for pool in self.verify("--engines", "stress,tsan", "--budget", 0.4):
            self.assertLessEqual({"workloads", "fork"}, scenarios_run(pool))

    def test_each_waived_promise_is_really_broken(self):
        waived = set()
        for pool in self.verify("--engines", "explore", schedules=1):
            for check in pool["checks"]:
                label = ":".join(filter(None, [pool["pool"], check["options"]]))
                for each in check["skipped"]:
                    waived |= {(label, flag) for flag in re.findall(r"PB_LACKS_\w+", each["reason"])}
        self.assertIn(("inline", "PB_LACKS_PARALLELISM"), waived)
        own_scenario = {
            "PB_LACKS_PARALLELISM": "meet",
            "PB_LACKS_BLOCK_ON_CHILD": "block_on_child",
            "PB_LACKS_WORKER_LIMIT": "worker_limit,many_producers",
        }
        for label, flag in sorted(waived):
            with self.subTest(pool=label, waiver=flag):
                arguments = ["--no-waivers", "--scenarios", own_scenario[flag]]
                found = self.finding("--pools", label, "--engines", "explore", *arguments)
                self.assertIn((label, found["waiver"]), waived)

    def test_tsan_notices_a_lock_taken_out(self):
        runtime = shutil.copytree(RUNTIME, self.folder / "runtime", symlinks=True)
        loop = runtime / "src/pools/core/monitor.h"
        without, count = re.subn(r"\bpthread_mutex_(un)?lock\(", "(void)(", loop.read_text())
        self.assertGreater(count, 1)
        loop.write_text(without)
        environment = {"POOLBENCH_RUNTIME": str(runtime), "XDG_CACHE_HOME": str(self.folder)}
        found = self.finding("--pools", "ring", "--engines", "tsan", env=environment)
        self.assertIn("ThreadSanitizer", found["message"])

    def test_shards_divide_the_pools(self):
        arguments = ["--pools", "ring,array,linked", "--engines", "explore"]
        shards = [self.verify(*arguments, "--shard", f"{index}/2") for index in (1, 2)]
        names = [[pool["pool"] for pool in pools] for pools in shards]
        self.assertEqual(names, [["ring", "linked"], ["array"]])

    def test_a_peer_gets_stress_only(self):
        if self.poolbench("verify", "--pools", "tbb", "--engines", "tsan", status=None).returncode == 2:
            self.skipTest("the tbb peer is not built")
        (pool,) = self.verify("--pools", "tbb", "--scenarios", "exactly_once,nested")
        self.assertEqual([check["engine"] for check in pool["checks"]], ["stress"])
        self.assertIn("prebuilt", self.causes("--pools", "tbb", "--engines", "tsan")["tsan"])


if __name__ == "__main__":
    unittest.main()
