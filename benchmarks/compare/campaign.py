#!/usr/bin/python3
"""Counts the alarms of `poolbench compare`, and of Google Benchmark's compare.py, on pools whose
true difference is known. Exits 1 if a part misses its target. The method is in docs/method.md."""

import argparse
import contextlib
import json
import math
import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, namedtuple
from pathlib import Path

HERE = Path(__file__).resolve().parent
POOLBENCH = os.path.abspath(os.environ.get("POOLBENCH", HERE.parents[1] / "build/poolbench"))
COMPARE_PY = "/usr/share/benchmark/compare.py"
TWO_CELLS = ["--workloads", "cpu,nested", "--workers", "2"]
EXTRA_WORK = "#define EXTRA_PERCENT 10\n"
SLEEPS = "#define SLEEP_US 150\n"


def run(*command, check=False):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=check)


def write_pool(folder, handicap):
    folder.mkdir(exist_ok=True)
    (folder / "handicap.h").write_text(handicap + (HERE / "handicap.h").read_text())
    return shutil.copy(HERE / "pool.c", folder)


def gate(part, *sides):
    """An alarm is exit 1, or any exit but 0 where the sides are identical."""
    options = ["--budget", part.budget, "--fail-fast", "--out", "out", *part.cells]
    done = run(POOLBENCH, "compare", *sides, *options)
    if done.returncode not in (0, 1, 3):
        sys.exit(done.stdout + done.stderr)
    return {"poolbench compare": done.returncode == 1 if part.handicap else done.returncode != 0}


def two_files(part):
    return gate(part, write_pool(Path("old"), ""), write_pool(Path("the-new-one"), part.handicap))


def against_head(part):
    if not Path("repo").exists():
        write_pool(Path("repo"), "")
        identity = ["-c", "user.name=campaign", "-c", "user.email=campaign@example.invalid"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add the pool"]):
            run("git", "-C", "repo", *identity, *step, check=True)
    return gate(part, "--against", "HEAD", "--source", write_pool(Path("repo"), part.handicap))


def two_runs(part):
    """Ten samples of the old side and then ten of the new, judged by both tools."""
    for side, handicap in (("old", ""), ("new", part.handicap)):
        shutil.rmtree(f"{side}-run", ignore_errors=True)
        options = ["--pools", "handicapped", "--samples", 10, "--out", f"{side}-run", *part.cells]
        run(POOLBENCH, "run", "--source", write_pool(Path(side), handicap), *options, check=True)
    files = ["old-run/results.json", "new-run/results.json"]
    run(sys.executable, COMPARE_PY, "-d", "diff.json", "benchmarks", *files, check=True)
    rows = {row["name"]: row for row in json.loads(Path("diff.json").read_text())}
    tested = [(row["utest"], rows[name + "_median"]) for name, row in rows.items() if row["utest"]]
    if not tested:
        sys.exit("compare.py ran no U test")
    return {
        "compare.py, U test on wall time": any(test["time_pvalue"] < 0.05 for test, _ in tested),
        "compare.py, U test and 3% slower on either clock": any(
            test[f"{clock}_pvalue"] < 0.05 and median["measurements"][0][clock] > 0.03
            for test, median in tested
            for clock in ("time", "cpu")
        ),
        "poolbench compare on the folders": run(
            POOLBENCH, "compare", "old-run", "new-run", "--out", "out"
        ).returncode != 0,
    }


# `target` is the range of alarms in 100 that passes.
Part = namedtuple("Part", "trial trials handicap cells budget bursts target")
PARTS = {
    "idle": Part(two_files, 100, "", TWO_CELLS, 2, False, (0, 1)),
    "bursty": Part(two_files, 100, "", TWO_CELLS, 2, True, (0, 5)),
    "idle-defaults": Part(two_files, 8, "", [], 10, False, (0, 1)),
    "extra-work": Part(two_files, 100, EXTRA_WORK, TWO_CELLS, 10, False, (90, 100)),
    "extra-work-defaults": Part(two_files, 40, EXTRA_WORK, [], 10, False, (90, 100)),
    "sleeps": Part(two_files, 10, SLEEPS, TWO_CELLS, 10, False, (90, 100)),
    "header": Part(against_head, 10, EXTRA_WORK, TWO_CELLS, 10, False, (90, 100)),
    "gbench-idle": Part(two_runs, 20, "", TWO_CELLS, None, False, (0, 100)),
    "gbench-bursty": Part(two_runs, 20, "", TWO_CELLS, None, True, (0, 100)),
    "gbench-extra-work": Part(two_runs, 20, EXTRA_WORK, TWO_CELLS, None, False, (0, 100)),
}


def load_in_bursts(parent):
    """Spins and rests in turn, for 20 to 500 ms each. Equal seeds keep all cores in step."""
    lengths = random.Random(1)
    until = time.monotonic()
    while os.getppid() == parent:
        until += lengths.uniform(0.02, 0.5)
        while time.monotonic() < until:
            pass
        until += lengths.uniform(0.02, 0.5)
        time.sleep(max(0, until - time.monotonic()))


@contextlib.contextmanager
def loaded_cores(count):
    loaders = [
        multiprocessing.Process(target=load_in_bursts, args=(os.getpid(),)) for _ in range(count)
    ]
    for loader in loaders:
        loader.start()
    try:
        yield
    finally:
        for loader in loaders:
            loader.kill()
            loader.join()


def run_part(name, part):
    alarms = Counter()
    start = time.monotonic()
    print(f"{name} ", end="", flush=True)
    with loaded_cores(len(os.sched_getaffinity(0)) if part.bursts else 0):
        for _ in range(part.trials):
            raised = part.trial(part)
            alarms.update({tool: int(alarm) for tool, alarm in raised.items()})
            print("!" if any(raised.values()) else ".", end="", flush=True)
    print(f" {time.monotonic() - start:.0f} s")
    least, most = part.target
    met = all(least <= 100 * count / part.trials <= most for count in alarms.values())
    for tool, count in alarms.items():
        print(f"  {tool}: {count} alarms in {part.trials}{'' if met else ', TARGET MISSED'}")
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS) + " (all)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of trials")
    parser.add_argument("--budget", type=float, help="seconds a comparison, in every part")
    options = parser.parse_args()
    if not set(options.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    met = True
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = folder
        for name in options.parts or PARTS:
            part = PARTS[name]
            trials = math.ceil(part.trials * options.scale)
            budget = options.budget or part.budget
            met &= run_part(name, part._replace(trials=trials, budget=budget))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
