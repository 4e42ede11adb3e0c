"""On macOS only F_FULLFSYNC reaches the disk. These tests stand in for that one call, on any Unix."""

import errno
import fcntl
import os
import sys

import pytest

from felt.base.files import write_private
from felt.storage.archive.segments import Archive, Segment
from felt.storage.embedded.journal import Journal
from felt_cli.commands.backup import _replacing

F_FULLFSYNC = 51


class Mac:
    def __init__(self):
        self.on_disk, self.in_the_drives_cache, self.error = set(), set(), None

    def fcntl(self, descriptor, command):
        assert command == F_FULLFSYNC
        if self.error:
            raise OSError(self.error, os.strerror(self.error))
        self.on_disk.add(os.fstat(descriptor).st_ino)

    def fsync(self, descriptor):
        self.in_the_drives_cache.add(os.fstat(descriptor).st_ino)


@pytest.fixture
def mac(monkeypatch):
    mac = Mac()
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", F_FULLFSYNC, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", mac.fcntl)
    monkeypatch.setattr(os, "fsync", mac.fsync)
    return mac


def a_key(folder):
    write_private(folder / "key", "hush")


def a_journal(folder):
    journal = Journal(folder / "journal")
    list(journal.recover())
    journal.close()


def a_shortened_journal(folder):
    journal = Journal(folder / "journal")
    journal.swap(journal.end, journal.draft([[b"SET", b"a", b"1"]]))
    journal.close()


def a_segment(folder):
    Archive(folder, "room").write(Segment("table:vegas-1", 1, 1), b"packed")


def a_backup(folder):
    with _replacing(folder / "room.zip") as file:
        file.write(b"zipped")


@pytest.mark.parametrize("write", [a_key, a_journal, a_shortened_journal, a_segment, a_backup])
def test_on_macos_each_file_and_its_name_get_past_the_drives_cache(tmp_path, mac, write):
    write(tmp_path)
    (file,) = (path for path in tmp_path.rglob("*") if path.is_file())
    assert {file.stat().st_ino, file.parent.stat().st_ino} <= mac.on_disk
    assert not mac.in_the_drives_cache


@pytest.mark.parametrize("number", [errno.ENOTSUP, errno.EINVAL, errno.ENOTTY])
def test_a_file_system_without_the_full_sync_gets_the_plain_one(tmp_path, mac, number):
    mac.error = number
    a_key(tmp_path)
    assert (tmp_path / "key").stat().st_ino in mac.in_the_drives_cache


def test_a_full_sync_that_fails_is_not_passed_over(tmp_path, mac):
    mac.error = errno.EIO
    with pytest.raises(OSError, match=os.strerror(errno.EIO)):
        a_key(tmp_path)
    assert not any(tmp_path.iterdir())
