"""The embedded broker's journal: one line for each command that wrote, as `CHECKSUM JSON`."""

import json
import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from felt.files import sync_folder
from felt.limits import FORMAT
from felt.streams.store import StoreDamagedError

Write = list[bytes]


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._fd = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0), 0o600)

    def recover(self) -> Iterator[Write]:
        """Every write that was acknowledged. Call this first, to its end: it drops a torn last line."""
        size, good = self._path.stat().st_size, 0
        with self._path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                # A crash leaves the last line short; a power cut can also leave a hole of zeros in it.
                if good + len(line) == size and (not line.endswith(b"\n") or b"\0" in line):
                    break
                record = self._read(line, number)
                if number > 1:
                    yield from ([part.encode(errors="surrogateescape") for part in write] for write in record)
                elif record["format"] > FORMAT:
                    raise StoreDamagedError(
                        f"{self._path} is in a newer format than this Felt's; upgrade Felt."
                    )
                good += len(line)
        os.ftruncate(self._fd, good)
        if not good:
            self._append({"journal": "felt", "format": FORMAT})
            sync_folder(self._path.parent)

    def _read(self, line: bytes, number: int) -> Any:
        checksum, _, text = line.removesuffix(b"\n").partition(b" ")
        if checksum != b"%08x" % zlib.crc32(text):
            raise StoreDamagedError(
                f"Line {number} of {self._path} is damaged; restore the folder from a copy."
            )
        return json.loads(text)

    def append(self, writes: Sequence[Write]) -> None:
        """Returns once the writes are on disk, all or none."""
        self._append([[part.decode(errors="surrogateescape") for part in write] for write in writes])

    def _append(self, record: object) -> None:
        text = json.dumps(record, separators=(",", ":")).encode()
        line = memoryview(b"%08x %s\n" % (zlib.crc32(text), text))
        while line:
            line = line[os.write(self._fd, line) :]
        os.fsync(self._fd)

    def close(self) -> None:
        os.close(self._fd)
