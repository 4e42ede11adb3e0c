"""Reading a log from its first entry, wherever its entries now are."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path

from felt.base.limits import MAX_PAGE
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage.archive.segments import Archive, OutOfReachError
from felt.storage.archive.shelf import Shelf
from felt.storage.redis.store import RedisStore
from felt.storage.store import Entry, Store, StoreDownError, id_order, read_fields, read_state

PLACE = keys.BANK.key("archive")  # a hash, whose `folder` is where the archive was last known to be


def writer_of(log: str) -> keys.Writer:
    return keys.BANK if log == keys.LEDGER else keys.shard_of(log.rpartition(":")[2])


def is_record(key: str) -> bool:
    """Whether the stream is kept for ever: the ledger, or a table's log."""
    return key == keys.LEDGER or keys.is_table_log(key)


async def read_marks(store: Store, *writers: keys.Writer) -> dict[str, int]:
    """How many of each log's first entries are in the archive."""
    return {key: mark for w in writers for key, mark in (await read_fields(store, w.archived, int)).items()}


async def find_archive(store: Store, folder: Path) -> Archive:
    """The room's archive in `folder`; or, if it is not there, where the archiver says that it is."""
    room = (await read_state(store, keys.DEALER)).room
    archive = Archive(folder, room)
    if await _is_empty(archive) and (noted := await _noted_folder(store)):
        return archive if await _is_empty(elsewhere := Archive(noted, room)) else elsewhere
    return archive


async def note_place(store: RedisStore, folder: Path) -> None:
    """If the room's archive is in `folder`, tell the readers so, for it may have moved there."""
    with suppress(StoreDownError):  # the archiver notes it too, with its next file
        archive = Archive(folder, (await read_state(store, keys.DEALER)).room)
        if await _noted_folder(store) != archive.folder and not await _is_empty(archive):
            await store.call("HSET", PLACE, "folder", bytes(archive.folder))


async def _noted_folder(store: Store) -> Path | None:
    noted = (await store.mapping(PLACE)).get("folder")
    return Path(noted) if noted else None


async def _is_empty(archive: Archive) -> bool:
    return await asyncio.to_thread(lambda: archive.is_empty)


class History:
    """The archive and the broker as one. Safe while the archiver moves entries from one to the other.

    Without a `folder` it reads only the broker, unless it is to `seek` the archive where the room has noted
    it. Files are read in a thread.
    """

    def __init__(self, store: Store, folder: Path | None = None, *, seek: bool = False) -> None:
        self.store, self.folder = store, folder
        self._seek, self._shelf = seek, Shelf()
        self.on_read: Callable[[int], object] = lambda entries: None

    async def archive(self) -> Archive:
        folder = self.folder or (await _noted_folder(self.store) if self._seek else None)
        if folder is None:
            raise StoreDamagedError("The entries that are needed have moved to the archive.")
        return await find_archive(self.store, folder)

    async def mark(self, key: str) -> int:
        return (await read_marks(self.store, writer_of(key))).get(key, 0)

    def known_mark(self, key: str) -> int:
        """The mark when this log's files were last looked for. It is never more than the true one."""
        return self._shelf.mark(key)

    async def page(self, key: str, first: int, last: int) -> list[bytes]:
        """The data of entry `first` and of some that follow, up to `last`; or else OutOfReachError."""
        page, _ = await self._page(key, first, last)
        return page

    async def pages(self, key: str, first: int, last: int) -> AsyncIterator[tuple[int, list[bytes]]]:
        """The entries from `first` to `last`: the data of some hundreds, and the number of the first."""
        checked = False
        while first <= last:
            page, is_archived = await self._page(key, first, last)
            if is_archived and not checked:  # so that damage is named before anything is made of the rest
                checked = True
                await self._check_files(key, first + len(page), last)
            for at in range(0, len(page), MAX_PAGE):
                yield first + at, (part := page[at : at + MAX_PAGE])
                self.on_read(len(part))
            first += len(page)

    async def _check_files(self, key: str, first: int, last: int) -> None:
        while first <= min(last, self.known_mark(key)):
            first += len(await self.page(key, first, last))

    async def _page(self, key: str, first: int, last: int) -> tuple[list[bytes], bool]:
        """A page, and whether it is from the archive."""
        if first <= self.known_mark(key):
            with suppress(OutOfReachError):  # the folder may have moved, or the file have been put back
                return await self._shelf.page(key, first, last), True
        # The broker is asked first: what it lacks now was archived before the mark is read.
        span = (key, f"{first}-0", f"{last}-0")
        (entries,) = await self.store.ranges([span], MAX_PAGE)
        if page := _run_from(first, entries):
            return page, False
        if (mark := await self.mark(key)) < first:
            raise OutOfReachError(
                f"Entry {first} of {key} is missing; restore the room from a backup.",
                max(first, id_order(entries[0].id)[0] - 1) if entries else last,
            )
        try:
            archive = await self.archive()
        except StoreDamagedError as error:
            raise OutOfReachError(str(error), mark) from None
        await self._shelf.list_files(archive, key, mark)
        return await self._shelf.page(key, first, last), True


def _run_from(first: int, entries: list[Entry]) -> list[bytes]:
    """The data of these entries, for as long as they count on from `first`."""
    page = []
    for number, entry in enumerate(entries, first):
        if entry.id != f"{number}-0":
            break
        page.append(entry.data)
    return page
