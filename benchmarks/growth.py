"""Measure what a longer history costs: a restart, each process's memory, an audit and a backup. Needs Linux.

PYTHONPATH=tests python benchmarks/growth.py [--broker embedded] [--rounds 100000 1000000]

Ten players play blackjack at a table each, and the archiver runs with its default settings.
"""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from math import nan
from pathlib import Path

from felt.streams.archive.archiver import Archiver
from felt.streams.store import StoreDownError
from felt_cli.settings import Settings
from support.histories import Regulars, folder_store
from support.rooms import FELT, Up

RESTARTS = 5
SEATS = {f"player{number}": "vegas" for number in range(10)}
KEEP = Settings.model_fields["keep_events"].default

# A child's peak memory starts at its parent's, so a small process stands between.
MEASURED = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6]))
"""


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def grow(room: Up, broker: str, rounds: int) -> dict[str, float]:
    async with folder_store(room.data, broker) as store:
        archiver, sizes = Archiver(store, room.data / "archive", KEEP), []
        played = 0
        while played < rounds:
            with suppress(StoreDownError):  # on a busy machine, a large commit can time out
                async with Regulars(
                    store, SEATS, {"vegas": {"seats": 1}}, seed=len(sizes) + rounds
                ) as players:
                    while (played := players.rounds) < rounds:
                        await players.play(played + 1, moves=50)
                        await archiver.move(least=KEEP)
                        sizes.append(megabytes(store.pid))
                        print(f"\r{played:,} rounds" * sys.stderr.isatty(), end="", file=sys.stderr)
    print(file=sys.stderr)
    return {"broker in play, peak MB": max(sizes)}


def restart(room: Up) -> dict[str, float]:
    began = time.monotonic()
    with room:
        figures = {"restart, s": time.monotonic() - began}
        figures["restart, CPU s"] = sum(map(cpu_seconds, room.pids.values()))
        time.sleep(6)  # for the archiver's first look
        return figures | {f"{name}, MB": megabytes(pid) for name, pid in room.pids.items()}


def command(room: Up, name: str, *arguments: object) -> dict[str, float]:
    line = [sys.executable, "-c", MEASURED, *FELT, name, *map(str, arguments), "--data", str(room.data)]
    seconds, size = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
    return {f"felt {name}, CPU s": seconds, f"felt {name}, peak MB": size}


def measure(room: Up, broker: str, rounds: int) -> dict[str, float]:
    figures = asyncio.run(grow(room, broker, rounds))
    runs = [restart(room) for _ in range(RESTARTS)]
    figures |= {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    figures |= command(room, "audit") | command(room, "accounts", "player0")
    figures |= command(room, "export", "--table", "vegas-1") | command(room, "backup", room.data / "copy.zip")
    figures["archive, MB"] = sum(path.stat().st_size for path in room.data.glob("archive/*/*/*")) / 1e6
    print(json.dumps(figures), file=sys.stderr)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--broker", choices=["redis", "embedded"], default="redis")
    parser.add_argument("--rounds", type=int, nargs=2, default=[100_000, 1_000_000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        room = Up(folder, options.broker, settings="[rules.vegas]\nseats = 1\n")
        short, long = (measure(room, options.broker, rounds) for rounds in options.rounds)
    print(f"{'Rounds':28}{options.rounds[0]:>12,}{options.rounds[1]:>12,}{'Times':>8}")
    for name in short:
        print(f"{name:28}{short[name]:12.2f}{long[name]:12.2f}{long[name] / (short[name] or nan):8.2f}")


if __name__ == "__main__":
    main()
