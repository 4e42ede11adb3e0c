"""Finding an entry among the archive's files, without holding up the event loop."""

import asyncio
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from felt.messages.batch import StoreDamagedError
from felt.storage.archive.segments import Archive, OutOfReachError, Segment


class _Files(NamedTuple):
    """The first and last entry of each of a log's files, in order, when `mark` entries had been archived."""

    archive: Archive
    mark: int
    firsts: Sequence[int]
    lasts: Sequence[int]


class Shelf:
    """Remembers which files each log has, since a long log has too many to list for every page."""

    def __init__(self) -> None:
        self._files: dict[str, _Files] = {}

    def mark(self, key: str) -> int:
        """How many of the log's entries had been archived when its files were last listed."""
        return self._files[key].mark if key in self._files else 0

    async def list_files(self, archive: Archive, key: str, mark: int) -> None:
        self._files[key] = await asyncio.to_thread(_list_files, archive, key, mark)

    async def page(self, key: str, first: int, last: int) -> list[bytes]:
        """The entries from `first`, which is within the mark, to `last` or to the end of their file."""
        archive, mark, firsts, lasts = self._files[key]
        index = bisect_left(lasts, first)
        next_held = firsts[index] if index < len(firsts) else mark + 1
        if next_held > first:
            raise archive.lacks(key, first, next_held - 1)
        segment = Segment(key, firsts[index], lasts[index])
        try:
            entries = await asyncio.to_thread(archive.read, segment)
        except StoreDamagedError as error:
            raise OutOfReachError(str(error), segment.last) from None
        return entries[first - segment.first : last + 1 - segment.first]


def _list_files(archive: Archive, key: str, mark: int) -> _Files:
    try:
        # A file past the mark is an interrupted archiver's, and may yet be replaced.
        segments = [segment for segment in archive.segments(key) if segment.last <= mark]
    except OSError as error:
        raise OutOfReachError(f"{error.filename} cannot be read ({error.strerror}).", mark) from None
    segments.sort(key=lambda segment: segment.last)
    firsts, lasts = array("q", (s.first for s in segments)), array("q", (s.last for s in segments))
    return _Files(archive, mark, firsts, lasts)
