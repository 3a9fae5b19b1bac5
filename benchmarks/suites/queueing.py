#!/usr/bin/env python3
"""Holds the latencies of `arrivals` against queueing theory. Exits 1 where they differ."""

import argparse
import csv
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
POOLBENCH = os.environ.get("POOLBENCH", ROOT / "build/poolbench")


def run(*arguments):
    """The rows of results.csv for one worker."""
    with tempfile.TemporaryDirectory() as folder:
        command = [POOLBENCH, "run", "--workers", "1", "--samples", "1", "--out", folder]
        subprocess.run([*command, *arguments], check=True, stdout=subprocess.DEVNULL)
        with open(Path(folder) / "results.csv", newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


def judge(what, measured, low, high):
    agrees = low <= measured <= high
    print(f"{what}: {measured / 1e3:.0f} us; theory {low / 1e3:.0f} to {high / 1e3:.0f} us:",
          "agrees" if agrees else "DIFFERS")
    return agrees


def stall():
    """After a stall the queue drains at 1 - load, so the task that arrived t into it waits for
    stall - (1 - load) t. The worst 1% of a second are those of the first 10 ms."""
    load, service_ns, stall_ns = 0.1, 100e3, 50e6
    p99 = stall_ns - (1 - load) * 10e6 + service_ns
    rows = run("--source", ROOT / "harness/tests/suite/stalling_pool.c",
               "--pools", "stalling:where=worker,stalling:where=submit",
               "--workloads", "arrivals:schedule=even:rate=1000:duration=1s:service=100us")
    return all([judge(f"p99 with a 50 ms stall, {row['pool_options']}",
                      float(row["latency_p99_ns"]), 0.97 * p99, 1.03 * p99) for row in rows])


def mm1(seconds):
    """The mean is service / (1 - load). The overhead, taken where no task queues, can at most add
    to each task's service."""
    service_ns, rate, seeds = 200e3, 2500, (1, 2, 3)
    common = f"arrivals:service=200us:rate={rate}"
    loaded = [f"{common}:distribution=exponential:duration={seconds}s:seed={seed}" for seed in seeds]
    *rows, alone = run("--pools", "ring", "--workloads",
                       ",".join([*loaded, f"{common}:schedule=even:duration=1s"]))
    overhead_ns = float(alone["latency_mean_ns"]) - service_ns
    print(f"overhead: {overhead_ns / 1e3:.0f} us a task")
    if overhead_ns > service_ns / 2:
        print("M/M/1: cannot be told, since the machine is too busy")
        return False

    def theory(ns):
        return ns / (1 - rate * ns / 1e9)

    # At half load, the mean of n latencies has a standard error of about 6 services / sqrt(n).
    error_ns = 3 * 6 * service_ns / math.sqrt(len(seeds) * rate * seconds)
    mean = sum(float(row["latency_mean_ns"]) for row in rows) / len(rows)
    return judge(f"M/M/1 mean at half load (ideally {theory(service_ns) / 1e3:.0f} us)", mean,
                 theory(service_ns) - error_ns, theory(service_ns + overhead_ns) + error_ns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=6, help="of each of three M/M/1 schedules")
    length = parser.parse_args().seconds
    sys.exit(0 if all([stall(), mm1(length)]) else 1)
