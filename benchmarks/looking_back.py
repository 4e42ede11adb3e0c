"""How long `felt trace` and `felt state` take, start-up included, with a million events archived.

    PYTHONPATH=tests python benchmarks/looking_back.py FOLDER [--events 1000000] [--tables 10]

FOLDER is made by long_room.py, unless it has enough already. Each question is asked of the stopped room,
which means starting its broker too. The processor's time includes that broker's.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import long_room

TARGET_SECONDS = 2
RUNS = 3
TABLE = "--table", "vegas-1"


def ask(data: Path, *words: object) -> tuple[dict, float, float]:
    """The answer, and the seconds that it took by the clock and of the processor."""
    command = [sys.executable, "-m", "felt_cli", *map(str, words), "--data", str(data), "--json"]
    began, before = time.perf_counter(), os.times()
    answer = json.loads(subprocess.check_output(command))
    seconds, after = time.perf_counter() - began, os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return answer, seconds, used


def questions(data: Path) -> list[tuple[object, ...]]:
    now, newest = ask(data, "state", *TABLE)[0], ask(data, "trace")[0]["ledger"][-1]["entry"]
    posting = next(
        entry for entry in ask(data, "trace", "--entry", newest // 2)[0]["ledger"] if "seq" in entry
    )
    return [
        ("trace", *TABLE, "--seq", 2),
        ("trace", "--table", posting["table"], "--seq", posting["seq"]),
        ("trace", "--entry", 1),
        ("trace", "--entry", newest // 3),
        ("trace",),
        ("state", *TABLE, "--seq", now["seq"] // 2),
        ("state", *TABLE, "--round", now["round"] // 3),
        ("state", *TABLE),
    ]


def main(data: Path, events: int, tables: int) -> None:
    asyncio.run(long_room.build(data, events, tables))
    slowest = 0.0
    print(f"Median of {RUNS}:\n clock  processor")
    for words in questions(data):
        _, seconds, used = zip(*(ask(data, *words) for _ in range(RUNS)), strict=True)
        print(
            f"{median(seconds):4.2f} s     {median(used):4.2f} s  felt {' '.join(map(str, words))}",
            flush=True,
        )
        slowest = max(slowest, median(seconds))
    if slowest > TARGET_SECONDS:
        sys.exit(f"The slowest took {slowest:.2f} s, and the target is {TARGET_SECONDS} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="FOLDER", type=Path)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--tables", type=int, default=10)
    main(**vars(parser.parse_args()))
