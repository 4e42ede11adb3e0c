import os

import pytest

from felt.streams.embedded.engine import Client, Engine
from felt.streams.embedded.journal import Journal
from felt.streams.store import StoreDamagedError

FIRST, SECOND = [[b"hset", b"k", b"a", b"1"]], [[b"hset", b"k", b"b", b"2"], [b"hdel", b"k", b"a"]]


def reopened(path, *records):
    journal = Journal(path)
    try:
        writes = list(journal.recover())
        for record in records:
            journal.append(record)
    finally:
        journal.close()
    return writes


def test_a_last_line_torn_anywhere_is_dropped_whole_and_writing_goes_on(tmp_path):
    path = tmp_path / "journal"
    reopened(path, FIRST)
    kept = path.stat().st_size
    reopened(path, SECOND)
    whole = path.read_bytes()
    for size in range(kept, len(whole)):
        path.write_bytes(whole[:size])
        assert reopened(path, SECOND) == FIRST
        assert path.read_bytes() == whole


@pytest.mark.parametrize(("old", "line"), [(b'"1"', 2), (b'"2"', 3)])
def test_a_damaged_line_is_named_and_nothing_is_cut(tmp_path, old, line):
    path = tmp_path / "journal"
    reopened(path, FIRST, SECOND)
    path.write_bytes(damaged := path.read_bytes().replace(old, b'"9"'))
    with pytest.raises(StoreDamagedError, match=f"Line {line} of"):
        reopened(path)
    assert path.read_bytes() == damaged


def test_a_write_is_synced_before_its_reply_and_under_the_lock(tmp_path, monkeypatch):
    engine, synced = Engine(Journal(tmp_path / "journal"), halt=pytest.fail), []
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append((engine.server.lock.locked(), os.fstat(fd).st_size))
    )
    Client(engine).execute([b"EVAL", b"redis.call('HSET','k','a',1) redis.call('HSET','k','b',2)", b"0"])
    assert synced == [(True, (tmp_path / "journal").stat().st_size)]
