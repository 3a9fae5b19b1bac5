#!/usr/bin/env python3
"""Three traces whose answer is known beforehand, and the time and memory that reading takes.

  known-answers.py [answers] [reading] [-- ARGUMENTS FOR advise]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "harness/tests/advise"))
import traces  # noqa: E402

PROGRAM = ROOT / "build/poolbench"
STEALING = ("adaptive", "work-stealing", "chase-lev")


def answers(folder, extra):
    right = True
    for make, expected in [
        (traces.blocking, lambda best: best["workers"] >= 20),
        (traces.nested, lambda best: best["pool"] in STEALING),
        (traces.urgent, lambda best: best["pool"] == "priority"),
    ]:
        (folder / "trace.csv").write_text(make())
        command = [PROGRAM, "advise", "trace.csv", "--out", "out", *extra]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        advice = json.loads((folder / "out/advice.json").read_text())
        right &= expected(advice["winner"])
        print("met   " if expected(advice["winner"]) else "MISSED", make.__name__, advice["summary"])
    return right


def reading(folder, _):
    seconds = {}
    for rows in (1_000_000, 10_000_000):
        with open(folder / "trace.csv", "w") as file:
            file.write("id,parent,arrival_ms,cpu_us,blocked_us,priority\n")
            file.writelines(f"{i},{i - 1 if i % 4 else ''},{i}.25,{i % 900},7,{i % 3}\n" for i in range(rows))
        start = time.monotonic()
        child = subprocess.Popen([PROGRAM, "advise", "trace.csv", "--dry-run"], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds[rows] = time.monotonic() - start
        print(f"{rows} rows: {seconds[rows]:.2f} s, {usage.ru_maxrss / 1024:.0f} MiB")
        if status:
            return False
    return seconds[1_000_000] < 2


if __name__ == "__main__":
    words = sys.argv[1:] + ["--"]
    parts, extra = words[: words.index("--")], words[words.index("--") + 1 : -1]
    with tempfile.TemporaryDirectory() as scratch:
        chosen = [part for part in (answers, reading) if not parts or part.__name__ in parts]
        sys.exit(not all([part(Path(scratch), extra) for part in chosen]))
