"""Moving old entries from the broker to the archive.

A file is written, synced and read back. Only then does one script trim the log and raise its mark, which
says how many entries the archive holds. So whenever the archiver dies, each entry is in one place or both.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

import structlog
from msgspec import json

from felt.base.errors import UNREADABLE, FeltError
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage import groups
from felt.storage.archive.history import PLACE, find_archive, is_record, note_place, read_marks, writer_of
from felt.storage.archive.segments import Archive, ArchiveBusyError, Segment
from felt.storage.lease import check_room
from felt.storage.redis.store import RedisStore
from felt.storage.store import (
    Entry,
    Group,
    Store,
    StoreDownError,
    id_order,
    read_heads,
    read_log,
    read_writers,
)

SEGMENT_ENTRIES = 5000  # a file ends at the first cut after so many
_LEAST_ENTRIES = 200  # that the archiver makes a file for by itself
_EVERY_SECONDS = 5
_SECONDS_A_LOG = 0.001

# KEYS: a log, its writer's marks. ARGV: the mark as it was, the new mark, the oldest id to keep.
# The trim comes first, since a Redis at `maxmemory` refuses a script whose first write takes memory.
_TRIM = """
if (redis.call('HGET', KEYS[2], KEYS[1]) or '0') ~= ARGV[1] then return 0 end
redis.call('XTRIM', KEYS[1], 'MINID', ARGV[3])
redis.call('HSET', KEYS[2], KEYS[1], ARGV[2])
return 1
"""

log = structlog.get_logger()


class Backlog(NamedTuple):
    """A log's entries after `mark` are in the broker, and those up to `limit` may move.

    Those from there up to `old` are old enough too, but wait for a consumer group.
    """

    key: str
    mark: int
    limit: int
    head: int
    old: int = 0

    @property
    def size(self) -> int:
        return self.limit - self.mark


async def backlogs(store: Store, keep: int) -> list[Backlog]:
    found = []
    for writer in await read_writers(store):
        marks = await read_marks(store, writer)
        for key, head in (await read_heads(store, writer)).items():
            mark, limit = marks.get(key, 0), head - max(keep, 1)
            if key == keys.LEDGER and limit > mark:  # the bank restarts from its snapshot and what follows
                limit = min(limit, int((await store.mapping(keys.SNAPSHOT)).get("entry", 0)))
            if is_record(key) and limit > mark:
                found.append(Backlog(key, mark, limit, head, limit))
    grouped = await store.groups([backlog.key for backlog in found])
    return [await _held_back(store, backlog, grouped.get(backlog.key, ())) for backlog in found]


async def _held_back(store: Store, backlog: Backlog, found: Sequence[Group]) -> Backlog:
    if not found:
        return backlog
    finished = id_order(await groups.oldest_needed(store, backlog.key, found))[0] - 1
    limit = max(min(backlog.old, finished), backlog.old - groups.MAX_HELD, backlog.mark)
    return backlog._replace(limit=limit)


async def overdue(store: Store, keep: int) -> int:
    """How many entries an archiver that was at work would have moved by now."""
    return sum(max(0, backlog.size - max(keep, _LEAST_ENTRIES)) for backlog in await backlogs(store, keep))


class Archiver:
    def __init__(self, store: RedisStore, folder: Path, keep: int) -> None:
        self._store, self._folder, self._keep = store, folder, keep
        self.on_moved: Callable[[Segment, int], object] = lambda segment, packed_bytes: None
        self._settled: set[Backlog] = set()  # in which nothing can move until the log grows

    async def move(self, least: int = 1) -> None:
        """Archive each log that has at least so many old entries. One that fails does not stop the rest."""
        due = {backlog for backlog in await backlogs(self._store, self._keep) if backlog.size >= least}
        self._settled &= due
        if due == self._settled:
            return
        await check_room(self._store)
        archive, failure = await self._open(), None
        with archive.locked():
            for backlog in await backlogs(self._store, self._keep):  # another may have had the lock till now
                if backlog.size >= least and backlog not in self._settled:
                    try:
                        await self._move_log(archive, backlog)
                    except StoreDamagedError as error:
                        failure = failure or error
        if failure:
            raise failure

    async def _open(self) -> Archive:
        """An archive must never be split between two folders."""
        archive = await find_archive(self._store, self._folder)
        if archive.folder != self._folder.absolute():
            raise StoreDamagedError(
                f"The room's archive is in {archive.folder}, not in {self._folder}. "
                "Name that folder with --archive, or move it while no archiver runs."
            )
        if archive.is_empty:
            for key, mark in (await read_marks(self._store, *await read_writers(self._store))).items():
                archive.covering(key, 1, mark)
        return archive

    async def _move_log(self, archive: Archive, backlog: Backlog) -> None:
        key, mark = backlog.key, backlog.mark
        if mark:
            archive.covering(key, 1, mark)
        for segment in archive.segments(key):
            # A file past the mark is kept, not made again: the script that trims for it may yet arrive.
            if segment.last <= mark:
                continue
            if segment.first != mark + 1 or not await self._holds(archive, segment, backlog.head):
                log.warning("a file is not of this history", file=str(archive.set_aside(segment)))
            elif segment.last > backlog.limit or not await self._is_free(backlog, segment):
                return
            else:
                archive.sync(segment)
                mark = await self._trim(archive, segment)
        async for entries in self._runs(backlog._replace(mark=mark)):
            segment = Segment(key, mark + 1, mark + len(entries))
            if not await self._is_free(backlog, segment):
                return
            archive.write(segment, segment.pack(entries))
            if archive.read(segment) != entries:
                raise StoreDamagedError(f"{archive.path / segment.path} does not read as it was written.")
            mark = await self._trim(archive, segment)
        self._settled.add(backlog._replace(mark=mark))

    async def _is_free(self, backlog: Backlog, segment: Segment) -> bool:
        """Whether the groups let these entries go, for one may have been made meanwhile. If so, notes it."""
        store, key, writer = self._store, backlog.key, writer_of(backlog.key)
        if not (found := (await store.groups([key])).get(key)):
            return True
        if segment.last > (await _held_back(store, backlog, found)).limit:
            return False
        notes = await groups.note_trim(store, writer, key, backlog.head, found, f"{segment.last + 1}-0")
        with suppress(StoreDownError):  # a full Redis needs the trimming; the groups then count as late
            await store.call("HSET", groups.notes_key(writer), key, notes)
        return True

    async def _holds(self, archive: Archive, segment: Segment, head: int) -> bool:
        """Whether a file that an interrupted run left has what the broker has. After a loss, it may not."""
        stored = read_log(self._store, segment.key, segment.first, min(segment.last, head))
        entries = [entry.data async for _, entry in stored]
        try:
            return archive.read(segment) == entries
        except StoreDamagedError:
            return False

    async def _runs(self, backlog: Backlog) -> AsyncIterator[list[bytes]]:
        """The entries of each file. A table's is cut between shoes."""
        run: list[bytes] = []
        opened = cut = 0  # the entries of `run` before its last round, and before its last shoe
        is_ledger, last = backlog.key == keys.LEDGER, min(backlog.head, backlog.limit + 3)
        async for number, entry in read_log(self._store, backlog.key, backlog.mark + 1, last):
            if is_ledger or entry.fields.get(b"type") == b"round_opened":
                if number > backlog.limit + 1:
                    break
                opened = len(run)
            if is_ledger or _is_between_shoes(entry):
                cut = opened
            run.append(entry.data)
            if cut >= SEGMENT_ENTRIES:
                yield run[:cut]
                run, opened, cut = run[cut:], 0, 0
        if cut:
            yield run[:cut]

    async def _trim(self, archive: Archive, segment: Segment) -> int:
        names = [segment.key, writer_of(segment.key).archived]
        arguments: list[int | str] = [segment.first - 1, segment.last, f"{segment.last + 1}-0"]
        # Followers find the archive by this, so it must be right before any entry leaves the broker.
        if (await self._store.mapping(PLACE)).get("folder") != str(archive.folder):
            with suppress(StoreDownError):  # only a hint, and a full Redis needs the trimming to go on
                await self._store.call("HSET", PLACE, "folder", bytes(archive.folder))
        if not await self._store.script(_TRIM, names, arguments):
            raise ArchiveBusyError(f"Another felt is archiving {segment.key}; let it finish.")
        self.on_moved(segment, (archive.path / segment.path).stat().st_size)
        return segment.last


def _is_between_shoes(entry: Entry) -> bool:
    """Whether this event shows that its round owes nothing to an earlier shoe."""
    kind = entry.fields.get(b"type")
    try:
        if kind == b"shuffled":
            return bool(json.decode(entry.data)["source"] == "new_shoe")
        return kind == b"round_opened" and not json.decode(entry.data)["start"].get("shoe_size")
    except (*UNREADABLE, KeyError, TypeError, AttributeError):
        return False


async def rest(store: RedisStore) -> None:
    """Until the next look. One reads the count of every log, so the more there are, the rarer it is."""
    logs = 0
    with suppress(StoreDownError):
        logs = sum([await store.call("HLEN", writer.heads) for writer in await read_writers(store)])
    await asyncio.sleep(_EVERY_SECONDS + logs * _SECONDS_A_LOG)


async def keep_archiving(url: str, folder: Path, keep: int) -> NoReturn:
    """Whatever goes wrong, the entries stay in the broker, so this says what it is and tries again."""
    async with RedisStore(url) as store:
        archiver, trouble = Archiver(store, folder, keep), ""
        archiver.on_moved = lambda segment, _: log.debug("archived", file=segment.path)
        log.info("archiving", folder=str(folder.absolute()))
        while True:
            await rest(store)
            try:
                await note_place(store, folder)
                await archiver.move(least=max(keep, _LEAST_ENTRIES))
                trouble = ""
            except ArchiveBusyError:
                continue
            except (FeltError, OSError) as error:
                if trouble != (trouble := str(error)):
                    log.warning("old entries cannot be archived", reason=trouble)
