"""Measure what a longer history costs: a restart, each process's memory, an audit and a backup. Needs Linux.

    PYTHONPATH=tests python benchmarks/growth.py [--broker embedded] [--rounds 100000 1000000] [--keep FOLDER]

Ten players play blackjack at a table each, and the archiver runs with its default settings. The two rooms
are then measured in turn, or side by side, so that a machine whose speed drifts treats both alike.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from room import cpu_seconds

from felt.storage.archive.archiver import Archiver
from felt.storage.store import StoreDownError
from felt_cli.settings import Settings
from felt_house.compaction import compact_if_due
from support.histories import Regulars, folder_store
from support.rooms import FELT, Up

RESTARTS = 5
PLAY_SECONDS = 10
ARCHIVER_SECONDS = 15  # it looks every five, so on a slow machine its work may come after the play
SEATS = {f"player{number}": "vegas" for number in range(10)}
KEEP = Settings.model_fields["keep_events"].default

# A child's peak memory starts at its parent's, so a small process stands between.
MEASURED = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6]))
"""

Figures = dict[str, float]


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


async def grow(data: Path, broker: str, rounds: int) -> Figures:
    async with folder_store(data, broker) as store:
        archiver, played, seed = Archiver(store, data / "archive", KEEP), 0, rounds
        while played < rounds:
            with suppress(StoreDownError):  # on a busy machine, a large commit can time out
                async with Regulars(
                    store, SEATS, {"vegas": {"seats": 1}}, seed=(seed := seed + 1)
                ) as players:
                    while (played := players.rounds) < rounds:
                        await players.play(played + 1, moves=50)
                        await archiver.move(least=KEEP)
                        if broker == "redis":
                            await compact_if_due(store, store.pid)
                        print(f"\r{played:,} rounds" * sys.stderr.isatty(), end="", file=sys.stderr)
                    await players.leave()
        return {"broker while growing, peak MB": peak_megabytes(store.pid)}


def build(folder: Path, broker: str, ages: list[int]) -> list[Path]:
    """A room of each age, which the next one grows from. One that an earlier run has left is used again."""
    rooms = [folder / f"{broker}-{rounds}" for rounds in ages]
    for younger, room, rounds in zip([None, *rooms], rooms, ages, strict=False):
        if not (room / "grown.json").exists():
            shutil.rmtree(room, ignore_errors=True)
            if younger:
                shutil.copytree(younger / "data", room / "data")
            (room / "data").mkdir(parents=True, exist_ok=True)
            (room / "grown.json").write_text(json.dumps(asyncio.run(grow(room / "data", broker, rounds))))
    return rooms


def restart_and_play(source: Path, broker: str) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        room = Up(folder, broker, settings="[rules.vegas]\nseats = 1\n")
        shutil.copytree(source / "data", room.data)
        os.sync()
        archived, began = archive_megabytes(room.data), time.monotonic()
        with room:
            figures = {"restart, s": time.monotonic() - began}
            figures["restart, CPU s"] = sum(map(cpu_seconds, room.pids.values()))
            load = [sys.executable, Path(__file__).with_name("load.py"), "--port", str(room.port)]
            subprocess.check_output([*load, "--players", str(len(SEATS)), "--seconds", str(PLAY_SECONDS)])
            deadline = time.monotonic() + ARCHIVER_SECONDS
            while archive_megabytes(room.data) <= archived:
                assert time.monotonic() < deadline, "the archiver has had no work"
                time.sleep(0.5)
            return figures | {f"{name}, peak MB": peak_megabytes(pid) for name, pid in room.pids.items()}


def archive_megabytes(data: Path) -> float:
    return sum(path.stat().st_size for path in data.glob("archive/*/*/*.gz")) / 1e6


def command(room: Path, name: str, *arguments: str) -> Figures:
    line = [sys.executable, "-c", MEASURED, *FELT, name, *arguments, "--data", str(room / "data")]
    seconds, size = json.loads(subprocess.check_output(line))
    return {f"felt {name}, CPU s": seconds, f"felt {name}, peak MB": size}


def side_by_side(young: Path, old: Path, *words: str) -> tuple[Figures, Figures]:
    """The command on the old room, and for as long as that takes, again and again on the young one."""
    with ThreadPoolExecutor(1) as beside:
        long, short = beside.submit(command, old, *words), [command(young, *words)]
        while not long.done():
            short.append(command(young, *words))
    return {name: statistics.mean(run[name] for run in short) for name in short[0]}, long.result()


def measure(rooms: list[Path], broker: str) -> list[Figures]:
    runs = [[restart_and_play(room, broker) for room in rooms] for _ in range(RESTARTS)]
    figures = [
        {name: statistics.median(run[name] for run in own) for name in own[0]}
        | json.loads((room / "grown.json").read_text())
        | {"archive, MB": archive_megabytes(room / "data")}
        for room, own in zip(rooms, zip(*runs, strict=True), strict=True)
    ]
    for words in (["audit"], ["accounts", "player0"], ["export", "--table", "vegas-1"], ["backup", "-"]):
        for known, more in zip(figures, side_by_side(*rooms, *words), strict=True):
            known |= more
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--broker", choices=["redis", "embedded"], default="redis")
    parser.add_argument("--rounds", type=int, nargs=2, default=[100_000, 1_000_000])
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the rooms here, for another run")
    parser.add_argument("--only-build", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rooms = build(options.keep or Path(folder), options.broker, options.rounds)
        if options.only_build:
            return
        short, long = measure(rooms, options.broker)
    print(f"\n{'Rounds':32}{options.rounds[0]:>12,}{options.rounds[1]:>12,}{'Times':>8}")
    for name in short:
        print(f"{name:32}{short[name]:12.2f}{long[name]:12.2f}{long[name] / short[name]:8.2f}")


if __name__ == "__main__":
    main()
