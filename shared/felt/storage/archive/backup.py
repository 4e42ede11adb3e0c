"""Copying a room, running or not. Logs only grow, so they are read at leisure up to a snapshot's heads."""

import time
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from itertools import filterfalse
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from felt.base.errors import UNREADABLE
from felt.base.records import read_type
from felt.messages.batch import StoreDamagedError
from felt.storage.archive.backup_file import BackupWriter, Contents
from felt.storage.archive.history import History, is_record
from felt.storage.archive.room_snapshot import MovedOnError, take_snapshot
from felt.storage.redis.store import RedisStore
from felt.storage.store import Entry

_TRIES = 5


async def write_backup(
    store: RedisStore, history: History, files: Mapping[str, bytes], file: IO[bytes]
) -> Contents:
    for _ in range(_TRIES - 1):
        with suppress(MovedOnError):
            return await _write(store, history, files, file)
        file.seek(0)
        file.truncate()
    return await _write(store, history, files, file)


async def _write(
    store: RedisStore, history: History, files: Mapping[str, bytes], file: IO[bytes]
) -> Contents:
    snapshot = await take_snapshot(store)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=6) as zip_file:
        writer = BackupWriter(zip_file, int(time.time() * 1000), snapshot.portable_hashes())
        # The relays come first, before their writers trim them.
        for key in sorted(filterfalse(is_record, snapshot.heads), key=lambda key: key in snapshot.vaults):
            await writer.add_stream(key, snapshot.working_entries(store, key))
        marks, archive = snapshot.marks, await history.archive()
        for key, head in snapshot.heads.items():
            if is_record(key):
                await writer.add_stream(key, _log_entries(history, key, marks.get(key, 0) + 1, head))
        for key, mark in marks.items():
            for segment in archive.covering(key, 1, mark):
                packed = archive.packed(segment)
                history.on_read(len(segment.unpack(packed, archive.path / segment.path)))
                writer.add_segment(segment, packed)
        writer.finish(files)
    return writer.contents


async def _log_entries(history: History, key: str, first: int, last: int) -> AsyncIterator[Entry]:
    async for start, page in history.pages(key, first, last):
        for number, data in enumerate(page, start):
            try:
                kind = read_type(data).type
            except UNREADABLE:
                raise StoreDamagedError(
                    f"Entry {number} of {key} cannot be read; run 'felt audit'."
                ) from None
            yield Entry(f"{number}-0", {b"type": kind.encode(), b"data": data})
