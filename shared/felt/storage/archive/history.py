"""Reading a log from its first entry, wherever its entries now are."""

from collections.abc import AsyncIterator, Callable
from pathlib import Path

from felt.base.limits import MAX_PAGE
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage.archive.segments import Archive
from felt.storage.store import Store, read_state

PLACE = keys.BANK.key("archive")  # a hash, whose `folder` is where the archiver last wrote


def writer_of(log: str) -> keys.Writer:
    return keys.BANK if log == keys.LEDGER else keys.shard_of(log.rpartition(":")[2])


def is_record(key: str) -> bool:
    """Whether the stream is kept for ever: the ledger, or a table's log."""
    return key == keys.LEDGER or keys.is_table_log(key)


async def read_marks(store: Store, *writers: keys.Writer) -> dict[str, int]:
    """How many of each log's first entries are in the archive."""
    return {key: int(mark) for w in writers for key, mark in (await store.mapping(w.archived)).items()}


async def find_archive(store: Store, folder: Path) -> Archive:
    """The room's archive in `folder`; or, if it is not there, where the archiver says that it is."""
    room = (await read_state(store, keys.DEALER)).room
    archive = Archive(folder, room)
    if archive.is_empty and (noted := (await store.mapping(PLACE)).get("folder")):
        return archive if (elsewhere := Archive(Path(noted), room)).is_empty else elsewhere
    return archive


class History:
    """The broker and the archive as one. Safe while the archiver moves entries from one to the other."""

    def __init__(self, store: Store, folder: Path | None = None) -> None:
        self.store, self.folder = store, folder
        self.on_read: Callable[[int], object] = lambda entries: None

    async def archive(self) -> Archive:
        if self.folder is None:
            raise StoreDamagedError("The entries that are needed have moved to the archive.")
        return await find_archive(self.store, self.folder)

    async def mark(self, key: str) -> int:
        return (await read_marks(self.store, writer_of(key))).get(key, 0)

    async def pages(self, key: str, first: int, last: int) -> AsyncIterator[tuple[int, list[bytes]]]:
        """The entries from `first` to `last`: the data of some hundreds, and the number of the first."""
        while first <= last:
            # The broker is asked first: what it lacks now was archived before the mark is read.
            if page := await self._from_broker(key, first, last):
                yield first, page
                first += len(page)
                self.on_read(len(page))
                continue
            if (mark := await self.mark(key)) < first:
                raise StoreDamagedError(f"Entry {first} of {key} is missing; restore the room from a backup.")
            archive = await self.archive()
            segments = archive.covering(key, first, min(mark, last))
            for segment in segments[1:]:  # so that damage is named before anything is made of the rest
                archive.read(segment)
            for segment in segments:
                page = archive.read(segment)[first - segment.first : last + 1 - segment.first]
                for at in range(0, len(page), MAX_PAGE):
                    yield first + at, (part := page[at : at + MAX_PAGE])
                    self.on_read(len(part))
                first += len(page)

    async def _from_broker(self, key: str, first: int, last: int) -> list[bytes]:
        span = (key, f"{first}-0", f"{min(last, first + MAX_PAGE - 1)}-0")
        (entries,) = await self.store.ranges([span], MAX_PAGE)
        page = []
        for number, entry in enumerate(entries, first):
            if entry.id != f"{number}-0":
                break
            page.append(entry.data)
        return page
