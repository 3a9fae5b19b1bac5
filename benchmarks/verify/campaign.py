#!/usr/bin/env python3
"""Runs `verify` over the specimen corpus. Exits 1 if any outcome is not the expected one.

  verdicts  every faulty pool exits 1 and every correct one 0, on each seed
  engines   a Markdown table of what each engine alone finds, and how fast
  replays   each `explore` finding replays, word for word, in fresh processes
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "harness/tests/verify"))
from corpus import specimens  # noqa: E402


def verify(options, specimen, folder, *arguments):
    """Returns the exit status, and the pool's part of verify.json."""
    out = Path(folder) / "out"
    (out / "verify.json").unlink(missing_ok=True)
    command = [options.program, "verify", "--source", specimen.source(folder), "--out", out]
    command += ["--budget", options.budget, *options.extra, *arguments]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if not (out / "verify.json").exists():
        sys.exit(f"{specimen.name}: exit {done.returncode}\n{done.stderr}")
    return done.returncode, json.loads((out / "verify.json").read_text())["pools"][0]


def seconds(pool):
    return sum(check["seconds"] for check in pool["checks"])


def outcome(pool):
    for found in pool["findings"]:
        return "{engine}, {scenario}: {message}".format(**found)
    return next((check["cause"] for check in pool["checks"] if check["cause"]), "pass")


def verdicts(options, chosen, folder):
    wrong = 0
    for specimen in chosen:
        for seed in options.seeds:
            status, pool = verify(options, specimen, folder, "--seed", seed)
            right = status == int(specimen.is_faulty)
            wrong += not right
            label = "ok   " if right else "WRONG"
            print(f"{label} {specimen.name}, seed {seed}, {seconds(pool):.2f} s: {outcome(pool)}")
    print(f"{wrong} wrong verdicts in {len(chosen) * len(options.seeds)} runs")
    return wrong


def engines(options, chosen, folder):
    print("| Engine | Faults | Pools found | Runs that found it | Median | Slowest |")
    print("|---|---|---|---|---|---|")
    kinds = {
        "data races": [each for each in chosen if each.group == "faulty" and each.has_data_race],
        "other": [each for each in chosen if each.group == "faulty" and not each.has_data_race],
        "weak memory": [each for each in chosen if each.group == "weak"],
    }
    for engine in ("stress", "tsan", "explore"):
        for kind, members in filter(lambda item: item[1], kinds.items()):
            found, times = set(), []
            for specimen in members:
                for seed in options.seeds:
                    arguments = ["--engines", engine, "--seed", seed]
                    status, pool = verify(options, specimen, folder, *arguments)
                    if status == 1:
                        found.add(specimen)
                        times.append(seconds(pool))
            speed = [f"{pick(times):.2f} s" if times else "-" for pick in (statistics.median, max)]
            runs = len(members) * len(options.seeds)
            counts = [f"{len(found)} of {len(members)}", f"{len(times)} of {runs}"]
            print("|", " | ".join([f"`{engine}`", kind, *counts, *speed]), "|")
    return 0


def replays(options, chosen, folder):
    wrong = 0
    for specimen in filter(lambda each: each.is_faulty, chosen):
        arguments = ["--engines", "explore", "--seed", options.seeds[0]]
        for found in verify(options, specimen, folder, *arguments)[1]["findings"]:
            same = 0
            for _ in range(options.replays):
                again = subprocess.run(found["replay"], shell=True, capture_output=True, text=True)
                same += again.returncode == 1 and found["message"] in again.stdout
            wrong += same != options.replays
            print(f"{same} of {options.replays} {specimen.name}")
    print(f"{wrong} findings did not always replay")
    return wrong


def main():
    modes = {mode.__name__: mode for mode in (verdicts, engines, replays)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=modes)
    parser.add_argument("--program", default=ROOT / "build/poolbench")
    parser.add_argument("--budget", default="10")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--replays", type=int, default=100)
    parser.add_argument("--only", default="", help="a pattern for GROUP/NAME")
    options, extra = parser.parse_known_args()
    options.extra = extra  # for verify, such as --cc=clang
    options.seeds = range(options.first_seed, options.first_seed + options.seeds)
    everything = specimens("faulty", "weak", "correct")
    chosen = [each for each in everything if re.search(options.only, f"{each.group}/{each.name}")]
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(prefix="poolbench-corpus-") as folder:
        return min(1, modes[options.mode](options, chosen, folder))


if __name__ == "__main__":
    sys.exit(main())
