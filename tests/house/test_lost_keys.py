"""Real rooms that have lost part of what they stored."""

import os
import shutil
import signal

import pytest
import redis

from support.rooms import SETTINGS, Up, felt, redis_server, until
from support.wire import Wire


def in_a_round(room):
    wire = Wire(room.port)
    wire.join("ann", rules="stacked")
    wire.ready()
    return wire


@pytest.fixture(scope="module")
def stopped_room(tmp_path_factory):
    """A Redis that a room has left in mid-round, and its keys as they then were."""
    folder = tmp_path_factory.mktemp("stopped")
    with redis_server(folder) as server, redis.Redis.from_url(server.url) as client:
        with Up(folder, "redis", "--redis", server.url) as room:
            in_a_round(room)
        yield server.url, client, {key: client.dump(key) for key in client.keys("felt:*")}


def put_back(client, stored):
    client.flushall()
    for key, value in stored.items():
        client.restore(key, 0, value)


@pytest.mark.parametrize(
    ("lost", "named"),
    [
        ("felt:{bank}*", "felt:{bank}:*"),
        ("felt:{0}*", "felt:{0}:*"),
        ("felt:{bank}:state", "felt:{bank}:state"),
        ("felt:{0}:state", "felt:{0}:state"),
    ],
)
def test_a_room_that_has_lost_keys_halts_and_says_which_and_how_to_restore(stopped_room, lost, named):
    url, client, stored = stopped_room
    put_back(client, stored)
    client.delete(*client.keys(lost))
    up = ["up", "--bind", "127.0.0.1", "--port", 0, "--web-port", 0]
    for command in (["rebuild-books"], up, ["accept-loss"], ["accounts"], ["audit"]):
        done = felt(*command, "--redis", url, status=1)
        assert "ready" not in done.stdout
        said = " ".join((done.stdout + done.stderr).split())
        assert named in said and "felt restore" in said, command


def test_a_room_whose_lost_keys_are_put_back_goes_on(stopped_room, tmp_path):
    url, client, stored = stopped_room
    put_back(client, stored)
    client.delete(*(lost := client.keys("felt:{bank}*")))
    felt("up", "--bind", "127.0.0.1", "--port", 0, "--web-port", 0, "--redis", url, status=1)
    for key in lost:
        client.restore(key, 0, stored[key])
    with Up(tmp_path, "redis", "--redis", url, settings=SETTINGS) as room:
        ann = Wire(room.port)
        assert ann.join("ann")["resumed"] and ann.move("stand")["op"] == "ok"


def test_a_rollback_that_only_the_edge_can_know_of_halts_the_room(tmp_path):
    room = Up(tmp_path, "redis")
    stored = room.data / "redis"
    with room:
        (wire := Wire(room.port)).join("ann", rules="solo")
        room.audit()
        shutil.copytree(stored, tmp_path / "earlier")
        wire.ready()
        os.kill(room.pids["broker"], signal.SIGSTOP)
        room.kill("dealer"), room.kill("bank")  # and with them what they knew of the last commit
        stored.rename(tmp_path / "later")
        shutil.copytree(tmp_path / "earlier", stored)
        room.kill("broker")
        assert room.process.wait(30) == 1
    assert "the broker went back" in room.log.read_text()
    assert "has halted" in room.look("audit", status=1)
    room.look("accept-loss")
    with room:
        wire = Wire(room.port)
        assert wire.join("ann")["resumed"] and wire.ready()["op"] == "ok"


def test_at_maxmemory_the_host_is_told_that_and_not_that_the_room_has_stopped(tmp_path):
    with Up(tmp_path, "redis") as room:
        in_a_round(room)
        room.redis().config_set("maxmemory", 1)
        until(lambda: not room.redis().exists("felt:{bank}:heartbeat"))
        assert "maxmemory" in felt("admin", "give", "ann", 5, "--data", room.data, status=1).stderr
        room.redis().config_set("maxmemory", 0)
        assert room.accounts() == {"ann": (0, 1000)}


@pytest.mark.parametrize("lost", ["felt:{0}:tables", "felt:{0}:table:stacked-1", "felt:{bank}:ledger"])
def test_no_room_opens_without_its_tables_or_its_ledger(stopped_room, lost):
    url, client, stored = stopped_room
    put_back(client, stored)
    client.delete(lost, "felt:{bank}:snapshot")
    said = felt("up", "--bind", "127.0.0.1", "--port", 0, "--web-port", 0, "--redis", url, status=1).stderr
    assert f"{lost} is missing" in " ".join(said.split())
