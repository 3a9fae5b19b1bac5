"""`poolbench run` on pools that misbehave."""

import signal
import unittest

from running import MOODY, TINY, RunTest, plan


class FaultyPools(RunTest):
    def assert_fault(self, fault, status, reason, exit_status=1, extra=(), workloads=TINY):
        """The pool's cell has no score, and the run goes on with a sound pool."""
        arguments = plan(f"moody:fault={fault},inline", workloads, 1, 2, out=fault)
        done = self.poolbench(*arguments, *MOODY, *extra, status=exit_status)
        faulty, sound = self.rows(fault)
        self.assertEqual((faulty["status"], sound["status"]), (status, "ok"))
        self.assertIn(reason, faulty["reason"])
        self.assertEqual((faulty["tasks_per_second"], faulty["samples"]), ("", "0"))
        self.assertEqual({s["family_index"] for s in self.samples(fault)}, {1})
        self.assertIn(status, done.stdout)
        self.assertEqual(self.processes(), [])

    def test_a_lost_or_repeated_task_is_wrong(self):
        self.assert_fault("drop", "wrong", "99")
        self.assert_fault("twice", "wrong", "101")

    def test_they_are_wrong_where_the_library_supplies_wait_idle_too(self):
        extra = ("--cflags=-DOWN_WAIT_IDLE=false", "--watchdog", 1)
        self.assert_fault("drop", "wrong", "never ran", extra=extra)
        self.assert_fault("twice", "wrong", "twice", extra=extra)
        self.assert_fault("stuck", "timeout", "no task finished", extra=extra)

    def test_a_kill_from_outside_is_not_the_pools_fault(self):
        self.assert_fault("killed", "failed", "SIGKILL", 3)

    def test_a_death_is_a_crash(self):
        self.assert_fault("crash", "crashed", "SIGABRT (Aborted): my last words")
        self.assert_fault("exit", "crashed", "exited with status 0")

    def test_a_hang_is_a_timeout_even_if_it_spins_or_forks(self):
        for fault in ("hang", "spin", "fork"):
            self.assert_fault(fault, "timeout", "no task finished", extra=("--watchdog", 1))

    def test_a_spare_thread_gets_no_score_unless_it_is_declared(self):
        self.assert_fault("spare", "wrong", "PB_LACKS_WORKER_LIMIT", workloads="empty:tasks=1")
        self.poolbench(*plan("moody:fault=spare:declared=yes"), *MOODY)

    def test_slow_progress_is_no_finding(self):
        extra = ("--limit", 1.5, "--watchdog", 1)
        self.assert_fault("slow", "too-slow", "still finishing", 0, extra, "empty:tasks=10000")

    def test_no_pool_is_never_a_pass(self):
        self.assert_fault("no-pool", "failed", "pool", 3)

    def test_a_run_with_nothing_ok_could_not_check(self):
        self.poolbench(*plan("moody", "nested:depth=2"), *MOODY, status=3)
        self.assertEqual(self.rows()[0]["status"], "unsupported")

    def test_what_a_pool_prints_does_no_harm(self):
        done = self.poolbench(*plan("moody:fault=chatty"), *MOODY)
        self.assertNotIn("noise", done.stdout + done.stderr)

    def test_one_long_task_is_no_hang(self):
        arguments = plan("inline", "sleep:tasks=1:duration=1.5s")
        self.poolbench(*arguments, "--watchdog", 1, "--limit", 1)
        self.assertGreaterEqual(float(self.rows()[0]["wall_ns"]), 1.5e9)

    def test_the_descendants_of_a_pool_die_with_a_killed_supervisor(self):
        self.poolbench("list", *MOODY)  # compiled, so the next processes are the pool's
        with self.start(*plan("moody:fault=fork"), *MOODY, "--watchdog", 100) as process:
            self.wait_until(lambda: len(self.processes()) == 3, "the pool has forked")
            process.send_signal(signal.SIGKILL)
        self.assert_no_process_left()


if __name__ == "__main__":
    unittest.main()
