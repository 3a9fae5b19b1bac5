"""A small pool for the tests of `compare`, and how they read its output."""

from support import CommandTest, read_json

# Tasks run in the caller. A test defines BEFORE_TASK to spoil that.
ADAPTER = """
#include <poolbench/backend.h>
#include <stdlib.h>
#include <unistd.h>

static void *create(const pb_config *config) { return CREATE; }
static pb_status submit(void *pool, pb_task_fn fn, void *arg)
{
    BEFORE_TASK;
    fn(arg);
    return PB_OK;
}
static void nothing(void *pool) {}
PB_BACKEND(.name = "mine", .create = create, .submit = submit, .wait_idle = nothing,
           .destroy = nothing, .lacks = PB_LACKS_PARALLELISM);
"""

# The sleep makes a side thousands of times slower, which no load on the machine can hide.
SLEEP = "usleep(1000)"
ONE_CELL = ["--workloads", "empty:tasks=10", "--workers", "1"]
# For sides that are equal: so wide that a loaded machine reaches "same" too.
LOOSE = ["--threshold", "400", "--budget", "200"]


def adapter(before_task="", create='""'):
    return f"#define BEFORE_TASK {before_task}\n#define CREATE {create}\n{ADAPTER}"


class CompareTest(CommandTest):
    def compare(self, *arguments, status, **options):
        """Runs `compare`, and returns its compare.json. What it printed is in self.printed."""
        out = self.folder / "out"
        done = self.poolbench("compare", *arguments, "--out", out, status=status, **options)
        self.printed = " ".join(done.stdout.split())
        return read_json(out / "compare.json")

    def assert_verdicts(self, result, *verdicts):
        self.assertEqual([cell["verdict"] for cell in result["cells"]], list(verdicts))
