"""Real rooms whose broker is killed, full, emptied, rolled back or written to by strangers."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import suppress

import pytest

from support import kills
from support.kills import rampage
from support.needs import need, program, shared
from support.rooms import Up, felt, until
from support.vaults import stored_shoe
from support.wire import Wire


def in_a_round(room):
    wire = Wire(room.port)
    wire.join("ann", rules="stacked")
    wire.ready()
    return wire, {"op": "stand", "token": wire.place["token"], "id": 2, "turn": wire.last("turn")["seq"]}


def test_random_kills_under_load_lose_nothing_that_was_seen(tmp_path):
    assert rampage(tmp_path, kills=8, seed=1, players=[shared("tools/probe.py")])["rounds"] > 0


def test_the_kills_need_no_client_from_outside_the_repository(tmp_path, monkeypatch):
    monkeypatch.setattr(kills, "RUN_SECONDS", 2)
    assert rampage(tmp_path, kills=1, seed=1)["rounds"] > 0


def test_at_maxmemory_the_room_says_that_it_cannot_store_and_goes_on_when_it_can(tmp_path):
    with Up(tmp_path, "redis") as room:
        wire, stand = in_a_round(room)
        room.redis().config_set("maxmemory", 1)
        refusal = wire.ask(stand, patient=False)
        assert (refusal["code"], "cannot store" in refusal["message"]) == ("busy", True)
        assert wire.sync()[-1]["type"] == "turn"
        until(lambda: "maxmemory" in room.log.read_text())
        room.redis().config_set("maxmemory", 0)
        assert wire.ask(stand)["op"] == "ok"
        assert room.accounts() == {"ann": (0, 990)}


@pytest.fixture
def small_disk(tmp_path):
    need(os.geteuid() == 0, "root, to mount a small disk")
    (disk := tmp_path / "data").mkdir()
    need(
        subprocess.run([program("mount"), "-t", "tmpfs", "-o", "size=2m", "felt", disk]).returncode == 0,
        "tmpfs",
    )
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_on_a_full_disk_the_room_says_that_it_cannot_store_and_goes_on_when_it_can(small_disk, broker):
    with Up(small_disk.parent, broker) as room:
        wire = Wire(room.port)
        wire.join("ann", rules="stacked")
        with suppress(OSError):
            (small_disk / "filler").write_bytes(bytes(4 << 20))
        rounds, refusal = 0, {}
        while refusal.get("code") != "busy":  # until the last page of the broker's file is full too
            last = wire.sync()[-1]
            order = (
                {"op": "stand", "turn": last["seq"]}
                if last["type"] == "turn"
                else {"op": "ready", "round": last["round"], "bet": 10}
            )
            wire.id += 1
            refusal = wire.ask(
                command := {**order, "token": wire.place["token"], "id": wire.id}, patient=False
            )
            rounds += order["op"] == "stand"
        assert "cannot store" in refusal["message"]
        (small_disk / "filler").unlink()
        assert wire.ask(command)["op"] == "ok"
        assert room.accounts() == {"ann": (0, 1000 - 10 * rounds)}


def test_a_broker_that_comes_back_empty_halts_the_room(tmp_path):
    with Up(tmp_path, "redis") as room:
        in_a_round(room)
        room.redis().flushall()
        assert room.process.wait(60) == 1
    assert "The room has halted: the broker came back empty" in room.log.read_text()


@pytest.mark.long("embedded")
def test_a_rollback_halts_the_room_until_the_loss_is_accepted_and_seen_cards_are_not_dealt_again(
    tmp_path, broker
):
    room = Up(tmp_path, broker)
    stored = room.data / ("redis" if broker == "redis" else "journal")
    copy = shutil.copytree if broker == "redis" else shutil.copy

    def shoe():
        return stored_shoe(room, "solo-1")

    with room:
        wire = Wire(room.port)
        wire.join("ann", rules="solo")
        room.audit()
        copy(stored, tmp_path / "earlier")
        seen = shoe()
        wire.ready()
        os.kill(room.pids["broker"], signal.SIGSTOP)
        stored.rename(tmp_path / "later")
        copy(tmp_path / "earlier", stored)
        room.kill("broker")
        assert room.process.wait(60) == 1
    assert "the broker went back" in room.log.read_text()
    again = felt("up", "--data", room.data, "--bind", "127.0.0.1", "--port", 0, status=1)
    assert "felt accept-loss" in again.stderr
    assert "has halted" in room.look("audit", status=1)
    room.look("accept-loss")
    with room:
        assert (sorted(shoe()) == sorted(seen), shoe() == seen) == (True, False)
        wire = Wire(room.port)
        assert (wire.join("ann")["resumed"], wire.ready()["op"]) == (True, "ok")
        assert "undealt" in [event.get("source") for event in room.log_of("solo-1")]
        assert "has not halted" in felt("accept-loss", "--data", room.data, status=1).stderr
        assert room.audit()["ok"]


@pytest.mark.long("embedded")
def test_poison_in_any_stream_is_set_aside_and_shown_and_stops_nobody(tmp_path, broker):
    streams = [
        f"felt:{{0}}:{name}"
        for name in ("commands", "feed", "table:stacked-1", "table:vegas-1", "vault:stacked-1")
    ]
    streams += [f"felt:{{bank}}:{name}" for name in ("requests", "credits:0", "answers", "ledger")]

    def set_aside():
        return {letter["stream"] for letter in json.loads(room.look("streams", "--json"))["set_aside"]}

    with Up(tmp_path, broker) as room:
        wire, stand = in_a_round(room)
        pids = room.pids
        for key in [*streams, "felt:{0}:dead"]:
            room.redis().xadd(key, {"junk": b"\xff\x1b[2J"})
        assert wire.ask(stand)["op"] == "ok"
        assert Wire(room.port).join("bob")["op"] == "welcome"
        until(lambda: set_aside() == set(streams))
        assert "Set aside" in room.look("streams")
        assert room.pids == pids
    assert room.accounts() == {"ann": (0, 990), "bob": (0, 1000)}
