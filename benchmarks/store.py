"""CPU for each commit, submit and read of the store, in Python and in a private Redis. For Linux."""

import tempfile
import time
from pathlib import Path
from statistics import median

from felt.base import runtime
from felt.messages import keys
from felt.messages.batch import Batch, Kind
from felt.storage.redis.store import RedisStore
from felt.storage.store import START
from felt_house.broker import start_broker, wait_for_broker
from felt_house.folder import BrokerKind, DataFolder

CALLS, TURNS = 200, 7
EVENT = b"x" * 130


def dealers_batch(heads: dict[str, int], tables: int, turn: int) -> Batch:
    """Ten events for each three tables, and the feed's copy of them all."""
    batch, events = Batch(heads), 0
    for table in range(tables):
        for _ in range(3 + (table % 3 == 0)):
            batch.append(keys.table_log(f"solo-{(turn * tables + table) % 200 + 1}"), Kind.LOG, "card", EVENT)
            events += 1
    batch.append(keys.FEED, Kind.RELAY, "commit", EVENT * events, keep=50)
    batch.set(keys.DEALER.state, "cursor", b"0-0 0")
    return batch


async def measure(folder: Path) -> None:
    broker, note = await start_broker(DataFolder(folder), BrokerKind.REDIS, "warning")
    heads: dict[str, int] = {}
    commits = 0

    def clocks() -> tuple[float, float]:
        return time.process_time(), int(Path(f"/proc/{broker.pid}/schedstat").read_text().split()[0]) / 1e9

    def batches(tables: int) -> list[Batch]:
        made = []
        for turn in range(CALLS):
            made.append(batch := dealers_batch(heads, tables, turn))
            heads.update({key: a.after + len(a.entries) for key, a in batch.appends.items()})
        return made

    async def commit(batch: Batch) -> None:
        nonlocal commits
        await dealer.commit(keys.DEALER, 1, commits := commits + 1, batch)

    try:
        await wait_for_broker(note.url, broker.check_started)
        async with RedisStore(note.url_of("dealer")) as dealer, RedisStore(note.url_of("edge")) as edge:
            await dealer.acquire(keys.DEALER, "benchmark")
            cursors = {keys.CREDITS: START, keys.COMMANDS: START}
            jobs = {
                "commit 200 events at 60 tables": (lambda: batches(60), commit),
                "commit 4 events at 1 table": (lambda: batches(1), commit),
                "submit 60 commands": (
                    lambda: [60] * CALLS,
                    lambda n: edge.submit(keys.COMMANDS, [EVENT] * n),
                ),
                "read 60 commands": (lambda: [60] * CALLS, lambda n: dealer.read(cursors, n, 1)),
                "read 1 command": (lambda: [1] * CALLS, lambda n: dealer.read(cursors, n, 1)),
            }
            print(f"{'Median CPU for each call':32}{'Python':>10}{'Redis':>10}")
            for name, (prepare, call) in jobs.items():
                costs = []
                for _ in range(TURNS):
                    work, before = prepare(), clocks()
                    for item in work:
                        await call(item)
                    costs.append([(now - then) / CALLS for now, then in zip(clocks(), before, strict=True)])
                print(f"{name:32}", *(f"{median(side) * 1e6:6.0f} µs" for side in zip(*costs, strict=True)))
    finally:
        await broker.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        runtime.run(measure(Path(temporary)))
