"""Make a room with a long history, for the benchmarks that read one.

    PYTHONPATH=tests python benchmarks/long_room.py FOLDER [--events 1000000] [--tables 10]

A player plays blackjack at each table until so many events are archived. FOLDER is then a data folder.
"""

import argparse
import asyncio
from contextlib import suppress
from pathlib import Path

from felt.base.limits import KEEP_EVENTS
from felt.messages import keys
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.history import read_marks
from felt.storage.store import Store, StoreDownError
from felt_house.compaction import compact_if_due
from support.histories import Regulars, folder_store


async def archived_events(store: Store) -> int:
    return sum((await read_marks(store, keys.DEALER)).values())


async def build(data: Path, events: int, tables: int) -> None:
    """A folder that has enough already is left as it is."""
    seats, seed = {f"player{number}": "vegas" for number in range(tables)}, 0
    async with folder_store(data, "redis") as store:
        archiver = Archiver(store, data / "archive", KEEP_EVENTS)
        while await archived_events(store) < events:
            with suppress(StoreDownError):  # on a busy machine, a large commit can time out
                async with Regulars(
                    store, seats, {"vegas": {"seats": 1}}, seed=(seed := seed + 1)
                ) as players:
                    while await archived_events(store) < events:
                        await players.play(players.rounds + 1, moves=max(5, 500 // tables))
                        await archiver.move(least=KEEP_EVENTS)
                        await compact_if_due(store, store.pid)
                    await players.leave()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="FOLDER", type=Path)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--tables", type=int, default=10)
    asyncio.run(build(**vars(parser.parse_args())))
