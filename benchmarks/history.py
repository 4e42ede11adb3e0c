"""Measure the readers of a long history, and check that they agree.

    PYTHONPATH=tests python benchmarks/history.py follow [--events 1000000] [--tables 10] [--keep FOLDER]
    PYTHONPATH=tests python benchmarks/history.py play [--readers 30] [--keep FOLDER]
    PYTHONPATH=tests python benchmarks/history.py csv [--events 1000000] [--tables 10] [--keep FOLDER]
    PYTHONPATH=tests python benchmarks/history.py agree [--rounds 5000] [--keep FOLDER]

`follow` times a new follower. `play` times moves in the same room, with and without spectators who read
the archive as fast as they can. `csv` measures the export of that room's tables. `agree` plays blackjack with
`keep_events = 50`, then compares the ledger with a leaderboard that is killed ten times and with the CSV
tables, and the browser's review with `felt review`. Needs Linux.
"""

import argparse
import asyncio
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack, contextmanager
from multiprocessing import get_context
from pathlib import Path

from growth import MEASURED, peak_megabytes
from long_room import build
from room import cpu_seconds

from felt.base.runtime import in_background
from felt.client import Player, watch
from felt.client.player import session_of
from felt.feed import TableEvent, follow
from felt.storage.archive.history import note_place
from felt_house.folder import DataFolder
from support import long_rooms
from support.histories import folder_store
from support.ports import reserved_port
from support.rooms import FELT, Up

TARGET_EVENTS_A_SECOND = 50_000
KILLS = 10
LOAD = ["--players", "50", "--every", "0.2", "--seconds", "10", "--rules", "solo"]


def catch_up(url: str) -> str:
    async def count() -> int:
        events = 0
        async with follow(url, wait=False) as feed:
            async for item in feed:
                assert isinstance(item, TableEvent), item
                events += 1
        return events

    began, cpu_began = time.monotonic(), time.process_time()
    events = asyncio.run(count())
    seconds, cpu = time.monotonic() - began, time.process_time() - cpu_began
    return (
        f"{events:,} events: {events / seconds:,.0f} a second, and {events / cpu:,.0f} a CPU second "
        f"(the target is {TARGET_EVENTS_A_SECOND:,}); peak {peak_megabytes(os.getpid()):.0f} MB"
    )


async def time_a_follower(data: Path, events: int, tables: int) -> None:
    await build(data, events, tables)
    async with folder_store(data, "redis") as store:
        await note_place(store, data / "archive")
        with ProcessPoolExecutor(
            1, get_context("spawn")
        ) as fresh:  # so that the memory is the follower's own
            print(await asyncio.wrap_future(fresh.submit(catch_up, store.url)))


async def time_csv(data: Path, events: int, tables: int) -> None:
    await build(data, events, tables)
    async with folder_store(data, "redis") as store:  # so that the command's figures are without a broker
        with tempfile.TemporaryDirectory() as out:
            places = ["--out", out, "--redis", store.url, "--archive", str(data / "archive")]
            command = [sys.executable, "-c", MEASURED, *FELT, "export", "--format", "csv", *places]
            began = time.monotonic()
            cpu, peak = json.loads(await asyncio.to_thread(subprocess.check_output, command))
            written = sum(path.stat().st_size for path in Path(out).iterdir()) / 1e6
    print(f"{time.monotonic() - began:.1f} s, {cpu:.1f} CPU s, peak {peak:.0f} MB; wrote {written:.0f} MB")


def won_by_csv(path: Path) -> Counter[str]:
    won: Counter[str] = Counter()
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            won[row["name"]] += int(row["net"])
    return won


@contextmanager
def timed(title: str, pids: Mapping[str, int]) -> Iterator[None]:
    began, before = time.monotonic(), {name: cpu_seconds(pid) for name, pid in pids.items()}
    yield
    costs = [
        f"{name} {cpu_seconds(pid) - before[name]:.1f} CPU s, peak {peak_megabytes(pid):.0f} MB"
        for name, pid in pids.items()
    ]
    print("; ".join([f"{title}: {time.monotonic() - began:.1f} s", *costs]), flush=True)


async def play_beside_readers(port: int, tables: int, readers: int) -> str:
    read = 0

    async def keep_reading(spectator: Player, after: int) -> None:
        nonlocal read
        while events := await session_of(spectator).recall(after):
            after, read = events[-1].seq, read + len(events)

    async with AsyncExitStack() as stack:
        for number in range(readers):
            watching = watch(f"vegas-{number % tables + 1}", host="127.0.0.1", port=port)
            reading = keep_reading(await stack.enter_async_context(watching), number // tables * 10_000)
            await stack.enter_async_context(in_background(reading))
        command = [sys.executable, str(Path(__file__).with_name("load.py")), "--port", str(port), *LOAD]
        load = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        output, _ = await load.communicate()
    return f"{output.decode().splitlines()[-1]}; {read:,} old events were read"


def time_play(folder: Path, tables: int, readers: int) -> None:
    settings = "[rules.vegas]\nseats = 1\n[rules.solo]\nseats = 1\n"
    for number in (0, readers, 0, readers):
        with tempfile.TemporaryDirectory() as scratch:  # since the load's players must be new
            shutil.copytree(folder / "data", Path(scratch, "data"))
            room = Up(scratch, "redis", settings=settings)
            with room, timed(f"With {number} readers", {"edge": room.pids["edge"]}):
                print(asyncio.run(play_beside_readers(room.port, tables, number)))


def check_agreement(folder: Path, rounds: int) -> None:
    async def play() -> Counter[str]:
        async with folder_store(room.data, "redis") as store:
            await long_rooms.play_and_archive(store, room.data / "archive", {"ann": "vegas"}, {}, rounds)
            return await long_rooms.won_by_the_ledger(store, room.data / "archive")

    port = reserved_port()
    room = Up(folder, "redis", "--web-port", port, settings=f"keep_events = {long_rooms.KEEP}\n")
    ledger, url = asyncio.run(play()), f"http://127.0.0.1:{port}"
    with room, tempfile.TemporaryDirectory() as scratch:
        redis = DataFolder(room.data).read_note().reader_url
        won, places = long_rooms.killed_leaderboard(redis, Path(scratch, "board.json"), KILLS)
        print(f"The ledger: {dict(ledger)}. The leaderboard, killed at {places} places: {dict(won)}.")
        assert won == ledger
        room.look("export", "--format", "csv", "--out", scratch)
        for table in ("results.csv", "ledger.csv"):
            print(f"{table}: {dict(won := won_by_csv(Path(scratch, table)))}.")
            assert won == ledger
        servers = {name: room.pids[name] for name in ("edge", "web")}
        long_rooms.browsers_replay(url, "vegas-1", rounds)  # which loads the analyser
        with timed("The replay of round 100", servers):
            long_rooms.browsers_replay(url, "vegas-1", 100)
        with timed("The browser's review", servers):
            evening = long_rooms.browsers_replay(url, "vegas-1", 1, "ann")["evening"]
        with timed("felt export and felt review", {}):
            lines = long_rooms.terminals_review(room, "vegas-1", "ann")
        long_rooms.assert_same_review(evening, lines)
        print("Both say:", *evening["summary"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["follow", "play", "csv", "agree"])
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--tables", type=int, default=10)
    parser.add_argument("--readers", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=5000)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the room here, for another run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        (folder := options.keep or Path(temporary)).mkdir(exist_ok=True)
        if options.what == "follow":
            asyncio.run(time_a_follower(folder / "data", options.events, options.tables))
        elif options.what == "play":
            asyncio.run(build(folder / "data", options.events, options.tables))
            time_play(folder, options.tables, options.readers)
        elif options.what == "csv":
            asyncio.run(time_csv(folder / "data", options.events, options.tables))
        else:
            check_agreement(folder, options.rounds)


if __name__ == "__main__":
    main()
