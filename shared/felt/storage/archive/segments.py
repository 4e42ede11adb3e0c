"""The archive's files. Each is a run of one log's entries: gzip, a heading, and then one entry a line."""

import gzip
import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from filelock import FileLock, Timeout

from felt.base.errors import FeltError
from felt.base.files import sync_folder, sync_to_disk
from felt.base.limits import FORMAT
from felt.messages.batch import StoreDamagedError

MAX_SEGMENT_BYTES = 256 << 20  # unpacked; a round of the most events that a replay takes is smaller

_NAME = re.compile(r"([0-9]{12})-([0-9]{12})\.jsonl\.gz")
_GZIP = 16 + zlib.MAX_WBITS


class ArchiveBusyError(FeltError):
    pass


class OutOfReachError(StoreDamagedError):
    """A log's entries cannot be read, from the one that was asked for to `last`. Later ones may be."""

    def __init__(self, message: str, last: int) -> None:
        super().__init__(message)
        self.last = last


class Segment(NamedTuple):
    """Entries `first` to `last` of the log `key`."""

    key: str
    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    @property
    def path(self) -> str:
        return f"{log_folder(self.key)}/{self.first:012}-{self.last:012}.jsonl.gz"

    @property
    def _heading(self) -> dict[str, str | int]:
        return {"archive": "felt", "format": FORMAT, "log": self.key, "first": self.first, "last": self.last}

    def pack(self, entries: Sequence[bytes]) -> bytes:
        heading = json.dumps(self._heading, separators=(",", ":")).encode()
        text = b"\n".join([heading, *entries, b""])
        if text.count(b"\n") != self.size + 1 or len(text) > MAX_SEGMENT_BYTES:
            raise StoreDamagedError(
                f"Entries {self.first} to {self.last} of {self.key} are not all Felt's; run 'felt audit'."
            )
        return gzip.compress(text, compresslevel=6, mtime=0)

    def unpack(self, packed: bytes, source: object) -> list[bytes]:
        """All of the entries, or an error that names `source`."""
        inflater = zlib.decompressobj(_GZIP)
        try:
            first_line, *entries = inflater.decompress(packed, MAX_SEGMENT_BYTES).split(b"\n")
        except zlib.error:
            raise _damaged(source, "it fails its checksum") from None
        if not inflater.eof or inflater.unused_data:
            raise _damaged(source, "it goes on after its end" if inflater.eof else "it is cut short")
        try:
            heading = json.loads(first_line[:1000])
            newer = heading["format"] > FORMAT
        except (ValueError, KeyError, TypeError, RecursionError):
            raise _damaged(source, "it has no heading") from None
        if newer:
            raise StoreDamagedError(f"{source} is in a newer format than this Felt's; upgrade Felt.")
        if heading | {"format": FORMAT} != self._heading or len(entries) != self.size + 1:
            raise _damaged(source, "it does not hold the entries that its name says")
        return entries[:-1]


def _damaged(source: object, reason: str) -> StoreDamagedError:
    return StoreDamagedError(f"{source} is damaged: {reason}. Put it back from a backup.")


def log_folder(key: str) -> str:
    """`ledger`, or a table's name."""
    return quote(key.rpartition(":")[2], safe="").replace(".", "%2E")


class Archive:
    """One room's files. They are under its id, so that no room ever reads or replaces another's."""

    def __init__(self, folder: Path, room: str) -> None:
        self.folder = folder.absolute()
        self.path = self.folder / log_folder(room)

    @property
    def is_empty(self) -> bool:
        try:
            return not any(path.is_dir() for path in self.path.iterdir())
        except OSError:
            return True

    def segments(self, key: str) -> list[Segment]:
        try:
            with os.scandir(self.path / log_folder(key)) as files:
                names = (_NAME.fullmatch(file.name) for file in files)
                return sorted(Segment(key, int(name[1]), int(name[2])) for name in names if name)
        except (FileNotFoundError, NotADirectoryError):
            return []

    def covering(self, key: str, first: int, last: int) -> list[Segment]:
        """The files that hold these entries. A missing one is an error."""
        found, after = [], last + 1
        for segment in self.segments(key):
            if first <= last and segment.first <= first <= segment.last:
                found.append(segment)
                first = segment.last + 1
            elif segment.first > first:
                after = min(after, segment.first)
        if first <= last:
            raise self.lacks(key, first, after - 1)
        return found

    def lacks(self, key: str, first: int, last: int) -> OutOfReachError:
        return OutOfReachError(
            f"Entries {first:,} to {last:,} of {log_folder(key)} were archived, but are not in "
            f"{self.path / log_folder(key)}. "
            "Name the archive's folder with --archive, or put the files back from a backup.",
            last,
        )

    def read(self, segment: Segment) -> list[bytes]:
        return segment.unpack(self.packed(segment), self.path / segment.path)

    def packed(self, segment: Segment) -> bytes:
        path = self.path / segment.path
        try:
            with path.open("rb") as file:
                return file.read(min(MAX_SEGMENT_BYTES, path.stat().st_size))
        except OSError as error:
            raise StoreDamagedError(f"{path} cannot be read ({error.strerror}).") from None

    def write(self, segment: Segment, packed: bytes) -> None:
        """Whole or not at all. The caller holds the lock."""
        path, draft = self.path / segment.path, self.path / "draft"
        _make_folder(path.parent)
        try:
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(packed)
                file.flush()
                sync_to_disk(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        self.sync(segment)

    def sync(self, segment: Segment) -> None:
        sync_folder((self.path / segment.path).parent)
        sync_folder(self.path)

    def set_aside(self, segment: Segment) -> Path:
        path = self.path / segment.path
        number = sum(1 for _ in path.parent.glob(f"{path.name}.aside-*")) + 1
        return path.rename(path.with_name(f"{path.name}.aside-{number}"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        _make_folder(self.path)
        try:
            lock = FileLock(self.path / "lock").acquire(blocking=False)
        except Timeout:
            raise ArchiveBusyError(f"Another felt is writing to {self.path}; let it finish.") from None
        with lock:
            yield


def _make_folder(path: Path) -> None:
    if not path.is_dir():
        _make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        sync_folder(path.parent)
