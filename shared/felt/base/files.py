"""Reading files as people really save them, and writing our own safely."""

import codecs
import errno
import io
import os
import re
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from felt.base.errors import BadInputError, FeltError, printable
from felt.base.limits import MAX_TOML_BYTES

# tomllib takes quadratic time and memory over a key of very many dotted parts.
_LONG_DOTTED_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,99}+"|'[^'\n]{0,99}+')[ \t]*+){50}"""
)
_ENCODINGS = ["utf_8", "utf_16", "utf_32"]
_UNMARKED_ENCODINGS = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_SAMPLE_BYTES = 256
_TOML_HINTS = (
    ("\u201c\u201d\u2018\u2019", ' Use straight quotes, as in "this".'),
    ("\xa0", " Replace its no-break spaces with plain ones."),
    ("\\", " Put a path with backslashes in single quotes."),
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """A stream's start cannot tell this from UTF-8: the first accent may be a million lines further on."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("felt_ansi", _as_windows_1252)


def _encoding(start: bytes) -> str:
    from charset_normalizer import from_bytes  # here, since most processes read no text

    # Almost any few bytes pass for Chinese in UTF-16, so with no mark it takes a NUL to suggest that.
    candidates = [*_ENCODINGS, *_UNMARKED_ENCODINGS] if b"\0" in start else _ENCODINGS
    sample = re.sub(rb"[\xd8-\xdf]", b"N", start)  # or to end in half an emoji would rule UTF-16 out
    match = from_bytes(sample, cp_isolation=candidates, threshold=1).best()  # however odd the text looks
    return match.encoding if match and match.encoding != "utf_8" else "utf_8_sig"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8, UTF-16, UTF-32 or Windows-1252, with a byte-order mark or not. `-` is standard input."""
    try:
        raw = open(sys.stdin.fileno(), "rb", closefd=False) if str(path) == "-" else path.open("rb")  # noqa: SIM115
    except OSError as error:
        raise BadInputError(f"It cannot be read: {(error.strerror or 'no reason given').lower()}.") from None
    with io.TextIOWrapper(raw, encoding=_encoding(raw.peek()[:_SAMPLE_BYTES]), errors="felt_ansi") as text:
        yield text


def read_toml(path: Path) -> dict[str, Any]:
    """Errors do not name the file: the caller does."""
    return parse_toml(read_text(path, MAX_TOML_BYTES))


def read_text(path: Path, limit: int) -> str:
    with open_text(path) as file:
        text = file.read(limit + 1)
    if len(text) > limit:
        raise BadInputError(f"It is larger than the limit of {limit >> 20} MiB.")
    return text


def parse_toml(text: str, parse_float: Callable[[str], object] = float) -> dict[str, Any]:
    try:
        if _LONG_DOTTED_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise BadInputError("It is nested too deeply.") from None
    except ValueError as error:
        hint = next((hint for marks, hint in _TOML_HINTS if any(mark in text for mark in marks)), "")
        raise BadInputError(f"It is not valid TOML: {printable(str(error))[:200]}.{hint}") from None


def sync_to_disk(descriptor: int) -> None:
    """Return once the disk has what was written. On macOS, `fsync` leaves it in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            # These are how a file system says that it has no such call, as a network share does.
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
                raise
    os.fsync(descriptor)  # noqa: TID251


@contextmanager
def replacing(path: Path, draft_prefix: str = ".draft-") -> Iterator[IO[bytes]]:
    """Replace a file, readable by its owner alone, so that a crash leaves either the old one or the new."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=draft_prefix)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            sync_to_disk(descriptor)
        if not Path(draft).exists():
            raise FeltError(f"Another felt has begun to write {path} since this one; let it finish.")
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync_folder(path.parent)


def write_private(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def sync_folder(folder: Path) -> None:
    """Make a new file's name durable. Windows cannot open a folder, and does not need to."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_to_disk(descriptor)
        finally:
            os.close(descriptor)
