"""What the tests of `verify` share."""

from support import CommandTest, read_json

QUICK = ["--scenarios", "create_destroy,exactly_once,wait_idle"]
WAKE_WORKER = "    pthread_cond_signal(&pool->has_work);\n"


def in_create(statement):
    """The edit that makes the skeleton run `statement` before it creates its pool."""
    return "{ return my_pool_new(", f"{{ {statement} return my_pool_new("


class VerifyTest(CommandTest):
    def skeleton(self, *edits, name="pool.c"):
        """The file that `new` writes, with each (old, new) pair of texts replaced."""
        self.poolbench("new", name)
        text = (self.folder / name).read_text()
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new)
        return self.write(name, text)

    def verify(self, *arguments, status=0, schedules=60, out="out", **options):
        """Runs a fixed number of schedules, whatever the load. Returns the pools of verify.json."""
        limits = ["--schedules", schedules, "--seed", 1, "--jobs", 1, "--out", out]
        self.last = self.poolbench("verify", *arguments, *limits, status=status, **options)
        return read_json(self.folder / out / "verify.json")["pools"]

    def finding(self, *arguments, schedules=200_000, **options):
        (pool,) = self.verify(*arguments, status=1, schedules=schedules, **options)
        (found,) = pool["findings"]
        return found

    def causes(self, *arguments, **options):
        """Why each engine could not check."""
        (pool,) = self.verify(*arguments, status=3, **options)
        self.assertEqual(pool["findings"], [])
        return {check["engine"]: check["cause"] for check in pool["checks"]}
