"""The embedded broker's journal: one line for each command that wrote, as `CHECKSUM JSON`."""

import json
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from felt.base.errors import UNREADABLE
from felt.base.files import sync_folder, sync_to_disk
from felt.base.limits import FORMAT
from felt.messages.batch import StoreDamagedError

Write = list[bytes]

_HEADING = {"journal": "felt", "format": FORMAT}
_WRITES_IN_A_LINE = 100


class Place(NamedTuple):
    size: int
    writes: int


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._draft = path.with_name(f"{path.name}.draft")
        self._draft.unlink(missing_ok=True)
        self._fd = _open(path)
        self.writes = 0  # how many it holds

    def recover(self) -> Iterator[Write]:
        """Every write that was acknowledged. Call this first, to its end: it drops a torn last line."""
        size, good = self._path.stat().st_size, 0
        with self._path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                # A crash leaves the last line short; a power cut can also leave a hole of zeros in it.
                if good + len(line) == size and (not line.endswith(b"\n") or b"\0" in line):
                    break
                writes = self._read(line, number)
                self.writes += len(writes)
                yield from writes
                good += len(line)
        os.ftruncate(self._fd, good)
        if not good:
            self._append(_line(_HEADING))
            sync_folder(self._path.parent)

    def _read(self, line: bytes, number: int) -> list[Write]:
        """The first line is the heading. One that is out of its place still has a good checksum."""
        checksum, _, text = line.removesuffix(b"\n").partition(b" ")
        with suppress(*UNREADABLE, TypeError, KeyError, AttributeError):
            if checksum == b"%08x" % zlib.crc32(text):
                record = json.loads(text)
                if number == 1 and record["format"] > FORMAT:
                    raise StoreDamagedError(
                        f"{self._path} is in a newer format than this Felt's; upgrade Felt."
                    )
                if number == 1:
                    return []
                if isinstance(record, list):
                    return [[part.encode(errors="surrogateescape") for part in write] for write in record]
        raise StoreDamagedError(f"Line {number} of {self._path} is damaged; restore the folder from a copy.")

    def append(self, writes: Sequence[Write]) -> None:
        """Returns once the writes are on disk, all or none."""
        self._append(_line_of(writes))
        self.writes += len(writes)

    def _append(self, line: bytes) -> None:
        rest = memoryview(line)
        while rest:
            rest = rest[os.write(self._fd, rest) :]
        sync_to_disk(self._fd)

    @property
    def end(self) -> Place:
        return Place(os.fstat(self._fd).st_size, self.writes)

    def draft(self, writes: Iterable[Write]) -> int:
        """Begin a shorter journal, while this one goes on. Returns how many writes that has."""
        rest, count = iter(writes), 0
        with self._drafting() as file:
            file.write(_line(_HEADING))
            while page := list(islice(rest, _WRITES_IN_A_LINE)):
                file.write(_line_of(page))
                count += len(page)
        return count

    def catch_up(self, since: Place) -> None:
        """Add to the draft what has been written here meanwhile. Nothing more may be, until `swap`."""
        with self._drafting() as file, self._path.open("rb") as old:
            old.seek(since.size)
            shutil.copyfileobj(old, file)

    def swap(self, since: Place, drafted: int) -> None:
        os.close(self._fd)  # Windows does not replace an open file
        self._draft.replace(self._path)
        sync_folder(self._path.parent)
        self._fd, self.writes = _open(self._path), drafted + self.writes - since.writes

    @contextmanager
    def _drafting(self) -> Iterator[BinaryIO]:
        try:
            with os.fdopen(_open(self._draft), "ab") as file:
                yield file
                file.flush()
                sync_to_disk(file.fileno())
        except OSError:
            self._draft.unlink(missing_ok=True)
            raise

    def close(self) -> None:
        os.close(self._fd)


def _open(path: Path) -> int:
    return os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0), 0o600)


def _line_of(writes: Sequence[Write]) -> bytes:
    return _line([[part.decode(errors="surrogateescape") for part in write] for write in writes])


def _line(record: object) -> bytes:
    text = json.dumps(record, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)
