"""Opening a room's record, whether or not the room is running."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from felt import runtime
from felt.errors import FeltError, printable, unknown
from felt.streams import keys
from felt.streams.lease import HALTED
from felt.streams.redis_store import RedisStore
from felt.streams.store import DeskState, read_heads
from felt.streams.table_logs import TableLog, read_listings
from felt.table.menu import table_order
from felt_cli.settings import Settings, load
from felt_house.broker import folder_broker


@dataclass(frozen=True)
class Record:
    store: RedisStore
    running: bool

    async def logs(self) -> dict[str, TableLog]:
        listings, heads = await read_listings(self.store), await read_heads(self.store, keys.DEALER)
        names = sorted(listings, key=table_order)
        return {
            name: TableLog(self.store, listings[name], heads.get(keys.table_log(name), 0)) for name in names
        }

    async def log(self, table: str) -> TableLog:
        if table not in (logs := await self.logs()):
            raise FeltError(str(unknown("table", table, logs)))
        return logs[table]


def read_room(
    config: Path | None,
    data: Path | None,
    redis: str | None,
    job: Callable[[Record], Awaitable[None]],
    *,
    writable: bool = False,
) -> None:
    settings = load(config, data=data, redis=redis)
    # The flag --data outranks a Redis that only a variable or the file names.
    runtime.run(_read(settings, redis or (None if data else settings.redis), job, writable))


async def _read(
    settings: Settings, url: str | None, job: Callable[[Record], Awaitable[None]], writable: bool
) -> None:
    async with AsyncExitStack() as stack:
        running = True
        if not url:
            note, running = await stack.enter_async_context(folder_broker(settings.folder))
            url = note.url if writable else note.reader_url
        store = await stack.enter_async_context(RedisStore(url))
        states = [DeskState(await store.mapping(desk.state)) for desk in keys.DESKS]
        for state in states:
            state.check_format()
        if not any(state.fields for state in states):
            raise FeltError(f"Redis at {store.place} holds no room; check the URL, or start a dealer there.")
        if not writable and (reason := next((state.halted for state in states if state.halted), None)):
            print(printable(HALTED.format(reason)), file=sys.stderr)
        await job(Record(store, running))
