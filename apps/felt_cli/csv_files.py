"""CSV files that a spreadsheet reads right, and that appear only once they are whole."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from pathlib import Path

from felt.base.errors import BadInputError, FeltError
from felt.base.files import replacing

Row = Mapping[str, str | int | float | None]

_ENCODING = "utf-8-sig"  # without the byte-order mark, Excel takes a file for the system's old code page
_EPOCH = datetime.fromtimestamp(0, UTC)

# Text that begins so may be taken for a formula, a number, a date or an error. The apostrophe is among
# them so that the rule can be undone. Of text that begins with a letter, only a few words are at risk.
_RISKY = re.compile(
    r"""
    [-=+@'".,(\#%\s\d\N{MINUS SIGN}]
    | (true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|falso|vero|waar|onwaar|t|f|yes|no)\Z
    | (na|n/a|nan|null|none|inf|infinity|epoch)\Z
    | (jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?
       |sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\W*\d
    """,
    re.IGNORECASE | re.VERBOSE,
)


@lru_cache(4096)
def as_text(text: str) -> str:
    """With an apostrophe before what would not stay text.

    Where a comma marks decimals, Excel splits lines at semicolons, so what follows one may begin a cell too.
    """
    return ";".join(f"'{part}" if _is_risky(part) else part for part in text.split(";"))


def _is_risky(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text)  # East Asian Excel takes a full-width = for one too
    return bool(plain) and (bool(_RISKY.match(plain)) or unicodedata.category(plain[0]) == "Sc")


def _cell(column: str, value: str | int | float | None) -> str | int | float | None:
    if column == "time" and isinstance(value, int):
        return (_EPOCH + timedelta(milliseconds=value)).isoformat(" ", "milliseconds").removesuffix("+00:00")
    if isinstance(value, str):
        return as_text(value)
    return int(value) if isinstance(value, bool) else value


def _write_row(write: Callable[[list[object]], object], columns: Sequence[str], row: Row) -> None:
    write([_cell(column, row[column]) for column in columns])


def _heading(columns: Sequence[str]) -> str:
    return ",".join(columns) + "\r\n"


def _check_replaceable(path: Path, columns: Sequence[str]) -> None:
    """A file is ours if it begins as we would write it."""
    if path.is_file() and not path.is_symlink():
        start = _heading(columns).encode(_ENCODING)
        with path.open("rb") as file:
            if file.read(len(start)) == start:
                return
    if path.exists() or path.is_symlink():
        raise BadInputError(
            f"{path} exists, and is not from an earlier export; move it, or give another --out."
        )


@contextmanager
def csv_files(
    folder: Path, tables: Mapping[str, Sequence[str]]
) -> Iterator[dict[str, Callable[[Row], None]]]:
    """For each table's name and columns, a function that adds a row to NAME.csv.

    The column `time` is given in Unix milliseconds. If the block raises, no file in the folder changes.
    """
    if folder.exists() and not folder.is_dir():
        raise BadInputError(f"{folder} is a file, and the tables need a folder; give another --out.")
    paths = {name: folder / f"{name}.csv" for name in tables}
    try:
        for name, path in paths.items():
            _check_replaceable(path, tables[name])
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            texts, adders = [], {}
            for name, path in paths.items():
                prefix = f".{path.name}.draft-"
                for killed_runs in folder.glob(f"{prefix}*"):
                    killed_runs.unlink()
                text = io.TextIOWrapper(stack.enter_context(replacing(path, prefix)), _ENCODING, newline="")
                texts.append(text)
                text.write(_heading(tables[name]))
                writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
                adders[name] = partial(_write_row, writer.writerow, tables[name])
            yield dict(adders)
            for text in texts:
                text.flush()
            for name, path in paths.items():
                _check_replaceable(path, tables[name])
            for path in paths.values():  # so that a crash now leaves files missing, and none of two moments
                path.unlink(missing_ok=True)
    except OSError as error:
        raise FeltError(f"The tables cannot be written in {folder} ({error.strerror}).") from None
