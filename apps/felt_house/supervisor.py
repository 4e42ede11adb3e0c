"""The child processes of one opening of a room: starting them, keeping them alive, and their metrics."""

import asyncio
import os
import tempfile
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any

from felt.base.runtime import cancel_all
from felt.storage.redis.store import RedisStore
from felt.storage.store import StoreDownError
from felt_house.folder import DataFolder
from felt_house.processes import Child

_ARCHIVE_SECONDS = 5


class Supervisor:
    """All that it starts is stopped by `stack`, in reverse. `url_of` gives a Redis user's URL."""

    def __init__(
        self, stack: AsyncExitStack, folder: DataFolder | None, url_of: Callable[[str], str], log_level: str
    ) -> None:
        self._stack, self._folder, self._url_of, self._log_level = stack, folder, url_of, log_level
        self._reports: str | None = None  # the folder where services leave their metrics
        self._keepers: list[asyncio.Task[None]] = []
        self.children: dict[str, Child] = {}

    def add(self, child: Child) -> None:
        self.children[child.name] = child
        self._stack.push_async_callback(child.stop)

    def start(self, name: str, **orders: object) -> None:
        """A service, unless it is there already. `dealer-1` is a dealer."""
        if name not in self.children:
            self.add(self._service(name, **orders))

    def _service(self, name: str, **orders: object) -> Child:
        url = self._url_of(name.partition("-")[0])
        return Child.of_felt(name, url=url, log_level=self._log_level, reports=self._reports, **orders)

    def export_metrics(self, store: RedisStore, bind: str, port: int, keep_events: int) -> None:
        """Of the room, and of the services that start after this."""
        from felt_house.exporter import exporting, of_children, of_room

        self._reports = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="felt-metrics-"))
        sources = of_room(store, keep_events), of_children(Path(self._reports))
        self._stack.enter_context(exporting(bind, port, *sources))

    def keep_alive(self) -> None:
        self._note_pids()
        self._keepers += [self.run(child.keep_alive(self._note_pids)) for child in self.children.values()]

    def keep_archiving(self, store: RedisStore, folder: Path, keep_events: int) -> None:
        self._keepers.append(self.run(self._archive(store, folder, keep_events)))

    async def _archive(self, store: RedisStore, folder: Path, keep_events: int) -> None:
        """Many rooms never have enough history, so the process starts only when there is work for it."""
        await asyncio.sleep(_ARCHIVE_SECONDS)
        from felt.storage.archive.archiver import overdue, rest

        while True:
            with suppress(StoreDownError):
                if await overdue(store, keep_events):
                    break
            await rest(store)
        child = self.children["archiver"] = self._service(
            "archiver", folder=str(folder), keep_events=keep_events
        )
        try:
            self._note_pids()
            await child.keep_alive(self._note_pids)
        finally:
            await child.stop()

    def _note_pids(self) -> None:
        with suppress(OSError):  # a full disk must not stop a restart
            if self._folder:
                pids = {name: child.pid for name, child in self.children.items()}
                self._folder.note_running({"room": os.getpid(), **pids})

    def run(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._stack.push_async_callback(cancel_all, task)
        return task

    async def wait(self) -> None:
        """Raises FeltError when a child gives up."""
        done, _ = await asyncio.wait(self._keepers, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
