import os

import pytest

from felt.messages.batch import StoreDamagedError
from felt.storage.embedded import compaction
from felt.storage.embedded.engine import Client, Engine
from felt.storage.embedded.journal import Journal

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


def busy_engine(path, monkeypatch):
    """One whose next write starts a compaction."""
    monkeypatch.setattr(compaction, "SPARE_WRITES", 50)
    monkeypatch.setattr(compaction, "_LOOK_EVERY_WRITES", 1)
    client = Client(engine := Engine(Journal(path), halt=pytest.fail))
    client.execute([b"XADD", b"emptied", b"MAXLEN", b"0", b"7-7", b"data", b"gone"])
    client.execute([b"SET", b"heartbeat", b"me", b"PX", b"60000"])
    for number in range(1, 56):
        client.execute([b"XADD", b"log", b"%d-0" % number, b"data", b"\xff%d" % number])
    client.execute([b"HSET", b"k", b"a", b"1"])
    assert engine.compactor.thread is None
    return engine, client


def contents(client):
    return [client.execute(command) for command in ([b"XRANGE", b"log", b"-", b"+"], [b"HGETALL", b"k"])]


def test_compaction_keeps_the_data_at_every_step_and_writes_that_come_meanwhile(tmp_path, monkeypatch):
    engine, client = busy_engine(path := tmp_path / "journal", monkeypatch)
    size, draft, sync, crashes = path.stat().st_size, engine.journal.draft, os.fsync, []

    def drafting(writes):
        client.execute([b"HSET", b"k", b"meanwhile", b"2"])
        monkeypatch.setattr(os, "fsync", lambda fd: (crashes.append(path.read_bytes()), sync(fd)))
        return draft(writes)

    engine.journal.draft, trimming = drafting, Client(engine)
    trimming.execute([b"XTRIM", b"log", b"MAXLEN", b"2"])
    engine.compactor.thread.join()
    monkeypatch.setattr(os, "fsync", sync)
    assert len(crashes) == 3
    for left in crashes:
        (tmp_path / "crashed").write_bytes(left)
        assert contents(Client(Engine(Journal(tmp_path / "crashed"), halt=pytest.fail))) == contents(client)
    client.execute([b"HSET", b"k", b"after", b"3"])
    assert path.stat().st_size < size / 5
    again = Client(Engine(Journal(path), halt=pytest.fail))
    assert contents(again) == contents(client)
    assert again.execute([b"GET", b"heartbeat"]) is None
    assert "equal or smaller" in again.execute([b"XADD", b"emptied", b"7-7", b"data", b"x"]).value


def test_a_compaction_that_cannot_be_written_changes_nothing(tmp_path, monkeypatch):
    engine, client = busy_engine(path := tmp_path / "journal", monkeypatch)
    (tmp_path / "journal.draft").symlink_to(tmp_path / "no such folder" / "file")
    client.execute([b"XTRIM", b"log", b"MAXLEN", b"2"])
    engine.compactor.thread.join()
    client.execute([b"HSET", b"k", b"after", b"3"])
    assert contents(Client(Engine(Journal(path), halt=pytest.fail))) == contents(client)
