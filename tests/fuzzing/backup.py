"""A backup, an archive's file or a journal: it is refused with a sentence, or all of it can be read."""

import gzip
import io
from contextlib import closing
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from felt.base.errors import FeltError
from felt.messages import keys
from felt.storage.archive.backup_file import Backup, is_backup
from felt.storage.archive.segments import Segment
from felt.storage.embedded.journal import Journal
from fuzzing.scratch import as_file

WORDS = ["backup", "felt", "format", "at", "hashes", "streams", "archive", "files", "first", "last", "log"]
WORDS += ["code", "keys/ann.key", "../up", "1-0", "0-0", "data", "restoring", keys.LEDGER, keys.DEALER.state]
BACKUP = Path(__file__).parents[1] / "fixtures" / "release-2" / "backup.zip"
_SEGMENT = Segment(keys.LEDGER, 1, 2)


@cache
def _members():
    with ZipFile(BACKUP) as stored:
        return {name: stored.read(name) for name in stored.namelist()}


def seeds():
    """The first line says what the rest is: a file, or one member of a backup that is otherwise whole."""
    changed = ("backup.json", "streams/bank/answers.jsonl", "streams/0/vault/cash-1.jsonl")
    packed = _SEGMENT.pack([b'{"type":"opened"}', b'{"type":"given"}'])
    with as_file(b"", ".log") as path, closing(Journal(path)) as journal:
        list(journal.recover())
        journal.append([[b"HSET", b"key", b"field", b"\xff"]])
        written = path.read_bytes()
    files = {
        **{name: _members()[name] for name in changed},
        "zip": _zipped(
            {"backup.json": b'{"backup":"felt","format":1,"at":0,"hashes":{"felt:{0}:state":{}}}'}
        ),
        "segment": packed,
        "unpacked": gzip.decompress(packed),
        "journal": written,
    }
    return [b"%s\n%s" % (name.encode(), data) for name, data in files.items()]


def _zipped(members):
    with ZipFile(file := io.BytesIO(), "w") as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return file.getvalue()


def check(data):
    kind, _, rest = data.partition(b"\n")
    try:
        _read(kind.decode(errors="replace"), rest)
    except FeltError as error:
        assert str(error).isprintable(), ascii(error)


def _read(kind, data):
    if kind in ("segment", "unpacked"):
        entries = _SEGMENT.unpack(data if kind == "segment" else gzip.compress(data, 0), "The file")
        assert len(entries) == _SEGMENT.size
    elif kind == "journal":
        with as_file(data, ".log") as path, closing(Journal(path)) as journal:
            list(journal.recover())
    else:
        packed = _zipped(_members() | {kind: data}) if kind in _members() else data
        is_backup(io.BytesIO(packed))
        (backup := Backup(io.BytesIO(packed), "The backup")).check(lambda count: None)
        assert all(".." not in Path(name).parts for name in backup.contents.files)
