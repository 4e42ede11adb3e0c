"""A backup as a file: a ZIP of the broker's streams, the archive's files and the data folder's own."""

import re
import zlib
from collections.abc import AsyncIterable, Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Annotated
from zipfile import ZIP_STORED, BadZipFile, ZipFile

import msgspec

from felt.base.errors import FeltError, printable
from felt.base.limits import FORMAT, MAX_SHARDS
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage.archive.room_snapshot import RoomSnapshot, hashes_of
from felt.storage.archive.segments import MAX_SEGMENT_BYTES, Segment
from felt.storage.store import Entry, id_order

MAX_FOLDER_FILE_BYTES = 1 << 20
FOLDER_FILE = re.compile(r"certificate\.pem|code|keys/\w[\w.-]{0,99}", re.ASCII)

_CONTENTS = "backup.json"
_MAX_LINE_BYTES = 64 << 20
_KEY = re.compile(r"felt:\{(bank|[0-9]{1,2})\}:[!-~]{1,200}")
# What zipfile raises for a bad checksum, offset, name, method or flag.
_FAULTS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, KeyError, RuntimeError, OverflowError)


class _Version(msgspec.Struct):
    backup: str
    format: int


class Contents(_Version, kw_only=True):
    at: Annotated[int, msgspec.Meta(ge=0, le=10**14)]  # Unix milliseconds
    hashes: dict[str, dict[str, str]]
    streams: dict[str, int] = {}  # how many entries each has
    archive: list[Segment] = []
    files: list[str] = []

    @property
    def size(self) -> int:
        return sum(self.streams.values()) + sum(segment.size for segment in self.archive)


_read_line = msgspec.json.Decoder(
    tuple[
        Annotated[str, msgspec.Meta(pattern=r"^[0-9]{1,19}-[0-9]{1,19}\Z")],
        Annotated[dict[str, str], msgspec.Meta(min_length=1, max_length=100)],
    ]
).decode


def _stream_member(key: str) -> str:
    return "streams/" + re.sub(r"felt:\{(\w+)\}:", r"\1/", key).replace(":", "/") + ".jsonl"


class BackupWriter:
    def __init__(self, zip_file: ZipFile, at: int, hashes: dict[str, dict[str, str]]) -> None:
        self._zip = zip_file
        self.contents = Contents(backup="felt", format=FORMAT, at=at, hashes=hashes)

    async def add_stream(self, key: str, entries: AsyncIterable[Entry]) -> None:
        self.contents.streams[key] = 0
        with self._zip.open(_stream_member(key), "w", force_zip64=True) as member:
            async for entry in entries:
                texts = {
                    name.decode(): value.decode(errors="replace") for name, value in entry.fields.items()
                }
                member.write(msgspec.json.encode((entry.id, texts)) + b"\n")
                self.contents.streams[key] += 1

    def add_segment(self, segment: Segment, packed: bytes) -> None:
        self._zip.writestr(f"archive/{segment.path}", packed, ZIP_STORED)
        self.contents.archive.append(segment)

    def finish(self, files: Mapping[str, bytes]) -> None:
        """With the data folder's own files."""
        for name, data in files.items():
            self._zip.writestr(f"files/{name}", data)
        self.contents.files = list(files)
        self._zip.writestr(_CONTENTS, msgspec.json.encode(self.contents))


def is_backup(file: IO[bytes]) -> bool:
    try:
        return _CONTENTS in ZipFile(file).namelist()
    except _FAULTS:
        return False


class Backup:
    """Nothing may be taken from it until `check` has read it all."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._name = name
        if file.read(2) != b"PK":
            raise FeltError(f"{name} is not a Felt backup; make one with 'felt backup'.")
        with self._reading("the list of its parts"):
            self._zip = ZipFile(file)
        if _CONTENTS not in self._zip.namelist():
            raise FeltError(f"{name} is damaged, or is not a Felt backup: it has no {_CONTENTS}.")
        text = self._member(_CONTENTS, MAX_SEGMENT_BYTES)
        with self._reading(_CONTENTS):
            if msgspec.json.decode(text, type=_Version).format > FORMAT:
                raise StoreDamagedError(f"{name} is in a newer format than this Felt's; upgrade Felt.")
            self.contents = msgspec.json.decode(text, type=Contents)
            self._check_contents()

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        try:
            yield
        except (*_FAULTS, msgspec.DecodeError):
            raise StoreDamagedError(
                printable(f"{self._name} is damaged or cut short, at {part}; use another backup.")
            ) from None

    def _check_contents(self) -> None:
        contents = self.contents
        room = RoomSnapshot([keys.shard(number) for number in range(MAX_SHARDS)], contents.hashes)
        heads, marks = room.heads, room.marks
        reached: dict[str, int] = {}
        for key, first, last in contents.archive:
            reached[key] = last if first == reached.get(key, 0) + 1 <= last else -2
        if not (
            keys.DEALER.state in contents.hashes
            and contents.hashes.keys() <= {key for writer in room.writers for key in hashes_of(writer)}
            and contents.streams.keys() == heads.keys()
            and reached == marks
            and all(_KEY.fullmatch(key) for key in (*heads, *marks))
            and all(FOLDER_FILE.fullmatch(name) for name in contents.files)
        ):
            raise ValueError

    def check(self, on_read: Callable[[int], object]) -> None:
        for key in self.contents.streams:
            on_read(sum(1 for _ in self.entries(key)))
        for segment in self.contents.archive:
            on_read(len(segment.unpack(self.packed(segment), f"archive/{segment.path} in {self._name}")))
        for name in self.contents.files:
            self.file(name)

    def entries(self, key: str) -> Iterator[tuple[str, dict[str, str]]]:
        count, newest = 0, id_order("0-0")
        with self._reading(_stream_member(key)), self._zip.open(_stream_member(key)) as member:
            while line := member.readline(_MAX_LINE_BYTES):
                entry_id, fields = _read_line(line)
                if newest >= (newest := id_order(entry_id)):
                    raise ValueError
                count += 1
                yield entry_id, fields
            if count != self.contents.streams[key]:
                raise ValueError

    def packed(self, segment: Segment) -> bytes:
        return self._member(f"archive/{segment.path}", MAX_SEGMENT_BYTES)

    def file(self, name: str) -> bytes:
        return self._member(f"files/{name}", MAX_FOLDER_FILE_BYTES)

    def _member(self, name: str, limit: int) -> bytes:
        with self._reading(name), self._zip.open(name) as member:
            if (size := self._zip.getinfo(name).file_size) > limit:
                raise ValueError
            return member.read(size + 1)
