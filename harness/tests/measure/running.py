"""What the tests of `poolbench run` share."""

from pathlib import Path

from support import CommandTest, read_csv, read_json

HERE = Path(__file__).parent
MOODY = ("--source", HERE / "moody_pool.c")
QUICK = ("--sample-time", "1ms")
TINY = "empty:tasks=100"


def plan(pools="ring", workloads=TINY, workers=1, samples=1, out="out"):
    lists = ["--pools", pools, "--workloads", workloads, "--workers", workers]
    return ["run", *lists, "--samples", samples, "--out", out, *QUICK]


class RunTest(CommandTest):
    def rows(self, folder="out"):
        return read_csv(self.folder / folder / "results.csv")

    def document(self, folder="out"):
        return read_json(self.folder / folder / "results.json")

    def samples(self, folder="out"):
        return [r for r in self.document(folder)["benchmarks"] if r["run_type"] == "iteration"]
