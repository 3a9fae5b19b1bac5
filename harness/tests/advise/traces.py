"""Made-up traces whose right answer is known beforehand."""

import random


def blocking(seconds=2.0):
    """Requests that compute for 0.1 ms and wait for 20: about 20 are in flight at once."""
    chance, now, rows = random.Random(1), 0.0, ["arrival_ms,cpu_us,blocked_ms"]
    while now < seconds * 1000:
        rows.append(f"{now:.2f},{chance.randint(50, 150)},{chance.uniform(10, 30):.1f}")
        now += chance.expovariate(1)
    return "\n".join(rows) + "\n"


def nested(depth=15):
    """A binary tree of 200 ns tasks."""
    rows = ["id,parent,arrival_ns,cpu_ns"]
    for number in range(1, 2 ** (depth + 1)):
        rows.append(f"{number},{number // 2 or ''},{100 * (number.bit_length() - 1)},200")
    return "\n".join(rows) + "\n"


def urgent(bursts=10):
    """Every 200 ms comes a backlog of 100 ms of work, and every 5 ms an urgent task."""
    rows = ["arrival_ms,cpu_us,priority"]
    for start in range(0, 200 * bursts, 200):
        rows += [f"{start},500,0"] * 200 + [f"{start + at},50,1" for at in range(1, 200, 5)]
    return "\n".join(rows) + "\n"
