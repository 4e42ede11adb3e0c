"""A room's logs and ledger, opened whether or not the room is running."""

import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from functools import partial, update_wrapper
from inspect import Signature, signature
from pathlib import Path

from felt.base import runtime
from felt.base.errors import FeltError, printable, unknown
from felt.storage.archive.history import History, is_record
from felt.storage.lease import HALTED
from felt.storage.redis.store import RedisStore
from felt.storage.store import read_heads, read_state, read_writers
from felt.storage.table_logs import TableLog, read_logs
from felt_cli import options
from felt_cli.progress import progress_bar
from felt_cli.settings import Settings, load
from felt_house.broker import folder_broker

_Job = Callable[["RoomRecord"], Awaitable[None]]


@dataclass(frozen=True)
class RoomRecord:
    store: RedisStore
    running: bool
    settings: Settings
    history: History

    async def logs(self) -> dict[str, TableLog]:
        return await read_logs(self.history)

    async def size(self) -> int:
        """How many entries the ledger and the tables' logs have."""
        heads = await read_heads(self.store, *await read_writers(self.store))
        return sum(head for key, head in heads.items() if is_record(key))

    @contextmanager
    def progress(self, title: str, entries: int, *, printing: bool = False) -> Iterator[None]:
        """A bar for reading so many entries."""
        with progress_bar(title, entries, printing=printing) as self.history.on_read:
            try:
                yield
            finally:
                self.history.on_read = lambda entries: None

    async def log(self, table: str) -> TableLog:
        if table not in (logs := await self.logs()):
            raise FeltError(str(unknown("table", table, logs)))
        return logs[table]


def room_settings(config: Path | None, data: Path | None, redis: str | None, **flags: object) -> Settings:
    settings = load(config, data=data, redis=redis, **flags)
    # The flag --data outranks a Redis that only a variable or the file names.
    settings.redis = redis or (None if data else settings.redis)
    return settings


def on_room(
    *, writable: bool = False, with_archive: bool = True
) -> Callable[[Callable[..., Awaitable[None]]], Callable[..., None]]:
    """Makes a command of a job that takes the open room, and then its own flags."""

    def command_of(job: Callable[..., Awaitable[None]]) -> Callable[..., None]:
        def command(
            data: options.Data = None,
            redis: options.Redis = None,
            archive: options.Archive = None,
            config: options.Config = None,
            **own: object,
        ) -> None:
            settings = room_settings(config, data, redis, archive=archive)
            read_room(settings, partial(job, **own), writable=writable)

        # Typer finds a command's flags in its signature, and lists them in that order.
        _, *own = signature(job).parameters.values()
        *shared, _ = signature(command).parameters.values()
        flags = [*own, *(flag for flag in shared if with_archive or flag.name != "archive")]
        flags.sort(key=lambda flag: flag.name in ("as_json", "config"))
        command.__signature__ = Signature(flags)  # type: ignore[attr-defined]
        return update_wrapper(command, job)

    return command_of


def read_room(settings: Settings, job: _Job, *, writable: bool = False) -> None:
    runtime.run(_read(settings, job, writable))


async def _read(settings: Settings, job: _Job, writable: bool) -> None:
    async with AsyncExitStack() as stack:
        url, running = settings.redis, True
        if not url:
            note, running = await stack.enter_async_context(folder_broker(settings.folder))
            url = note.url if writable else note.reader_url
        store = await stack.enter_async_context(RedisStore(url))
        states = [await read_state(store, writer) for writer in await read_writers(store)]
        for state in states:
            state.check_format()
        if not any(state.fields for state in states):
            raise FeltError(f"Redis at {store.place} holds no room; check the URL, or start a dealer there.")
        if not writable and (reason := next((state.halted for state in states if state.halted), None)):
            print(printable(HALTED.format(reason)), file=sys.stderr)
        await job(RoomRecord(store, running, settings, History(store, settings.archive_folder)))
