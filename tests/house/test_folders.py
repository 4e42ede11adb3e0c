"""One broker for each data folder, however the folder came to be."""

import shutil

import pytest

from felt.base.errors import FeltError
from felt_house import broker
from felt_house.folder import DataFolder
from support.histories import folder_store
from support.needs import program


@pytest.mark.parametrize("kind", ["redis", "embedded"])
async def test_a_copy_runs_beside_its_original_which_keeps_its_port(tmp_path, kind):
    if kind == "redis":
        program("redis-server")
    async with folder_store(tmp_path / "room", kind) as first:
        await first.call("HSET", "felt:note", "by", "original")
    shutil.copytree(tmp_path / "room", tmp_path / "copy")
    async with folder_store(tmp_path / "room", kind) as room, folder_store(tmp_path / "copy", kind) as copy:
        assert room.url == first.url != copy.url
        assert await copy.call("HGET", "felt:note", "by") == b"original"
        await copy.call("HSET", "felt:note", "by", "copy")
        assert await room.call("HGET", "felt:note", "by") == b"original"


async def test_no_broker_starts_while_the_last_one_runs_even_if_the_folder_was_renamed(tmp_path, monkeypatch):
    monkeypatch.setattr(broker, "_LAST_BROKER_LOOKS", 2)
    async with folder_store(tmp_path / "room", "embedded"):
        moved = DataFolder((tmp_path / "room").rename(tmp_path / "moved"))
        with pytest.raises(FeltError, match=r"An earlier broker for .*moved still runs on TCP port"):
            await broker.start_broker(moved, None, "warning")
