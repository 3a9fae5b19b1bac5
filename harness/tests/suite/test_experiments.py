"""The workloads of the experiments. Every bound here is one that a slow machine cannot break."""

import unittest

from support import SOURCE, CommandTest, read_csv

ELASTIC = "elastic:core=2:max=5:queue=3:policy="

# Runs every task but the seventh, which it runs TIMES times.
MISCOUNTING_POOL = """
#include <poolbench/backend.h>
static int submitted;
static void *create(const pb_config *config) { (void)config; return &submitted; }
static void destroy(void *pool) { (void)pool; }
static pb_status submit(void *pool, pb_task_fn fn, void *arg)
{
    for (int runs = ++*(int *)pool == 7 ? TIMES : 1; runs > 0; runs--)
        fn(arg);
    return PB_OK;
}
PB_BACKEND(.name = "mine", .lacks = PB_LACKS_PARALLELISM, .create = create, .submit = submit,
           .wait_idle = destroy, .destroy = destroy);
"""


class Experiments(CommandTest):
    runs = 0

    def measure(self, pools, workloads, workers, *more, status=0):
        self.runs += 1
        out = self.folder / f"out{self.runs}"
        lists = ["--pools", pools, "--workloads", workloads, "--workers", workers]
        self.poolbench("run", *lists, "--samples", 1, "--out", out, *more, status=status)
        return read_csv(out / "results.csv")

    def test_a_stall_shows_in_p99_even_when_it_holds_up_the_submitter(self):
        # One stall in 200 tasks. The task of rank 198 arrived 2 ms into it.
        in_worker, in_submit = self.measure(
            "stalling:every=200,stalling:every=200:where=submit",
            "arrivals:schedule=even:rate=1000:duration=200ms:service=0us",
            1,
            "--source",
            SOURCE / "harness/tests/suite/stalling_pool.c",
        )
        for row in in_worker, in_submit:
            self.assertGreater(float(row["latency_p99_ns"]), 47e6)
        self.assertGreater(float(in_submit["lateness_max_ns"]), 48e6)

    def test_each_policy_accounts_for_every_task(self):
        policies = ["abort", "caller-runs", "discard", "discard-oldest"]
        rows = self.measure(
            ",".join(ELASTIC + policy for policy in policies),
            "arrivals:backlog=50:rate=0.1:duration=1us:service=60ms:work=sleep:payload=100",
            5,
        )
        for row, fate in zip(rows, ["refused", "ran_in_caller", "dropped", "dropped"]):
            count = {name: float(row[name]) for name in ("completed", "refused", "dropped", fate)}
            self.assertEqual(count["completed"] + count["refused"] + count["dropped"], 50)
            self.assertGreater(count[fate], 0)
            self.assertEqual(count["refused"], float(row["rejected"]))

    def test_a_lost_or_repeated_task_is_wrong(self):
        pool = self.write("pool.c", MISCOUNTING_POOL)
        common = "arrivals:duration=5ms,kitchen:customers=9:cook=0ms"
        for times, workloads in (0, common), (2, common + ",wake:tasks=9,event-loop:rounds=9"):
            rows = self.measure(
                "mine", workloads, 1, "--source", pool, "--cflags", f"-DTIMES={times}", status=1
            )
            self.assertEqual({row["status"] for row in rows}, {"wrong"})

    def test_the_file_waits_for_a_hash_unless_a_thread_is_free(self):
        one, four = self.measure("ring", "event-loop:rounds=20000", "1,4")
        self.assertGreater(float(one["file_ns"]), float(one["last_hash_ns"]))
        self.assertGreater(float(four["file_ns"]), float(four["first_hash_ns"]))

    def test_the_grill_limits_a_crowd(self):
        rows = self.measure(
            "thread-per-task,ring",
            "kitchen:customers=8:grill=2:cook=15ms,kitchen:customers=8:grill=2:cook=15ms:staff=staged",
            8,
        )
        for row in rows:
            self.assertEqual(row["result"], "8")
            self.assertGreater(float(row["waiting_max_ns"]), 0.99 * 4 * 15e6)

    def test_the_slot_strands_a_message(self):
        (row,) = self.measure("work-stealing:lifo=on", "ping-pong:messages=2:hold=20ms", 2)
        self.assertGreater(float(row["delivery_max_ns"]), 20e6)

    def test_a_long_rally_needs_no_deep_stack(self):
        (row,) = self.measure("inline", "ping-pong:messages=300000", 1)
        self.assertEqual(row["result"], "300000")

    def test_a_backlog_weighs_its_tasks_and_needs_room_for_them(self):
        linked, *full = self.measure(
            "linked,bounded:capacity=8:full=reject,bounded:capacity=8:full=block",
            "backlog:tasks=200000:settle=0ms",
            1,
        )
        # A node is a function, an argument and a link.
        self.assertTrue(24 <= float(linked["bytes_per_task"]) < 256, linked["bytes_per_task"])
        self.assertEqual([row["status"] for row in full], ["unsupported"] * 2)


if __name__ == "__main__":
    unittest.main()
