import json
import os
import signal
import subprocess
import sys

import pytest

from support.needs import shared
from support.rooms import Up, felt, is_running, until
from support.vaults import stored_shoe
from support.wire import Wire


@pytest.mark.long("embedded")
def test_the_probe_passes_over_a_bad_link(tmp_path, broker):
    probe = shared("tools/probe.py")
    with Up(tmp_path, broker) as room:
        flags = ["--port", str(room.port), "--players", "3", "--rounds", "50", "--loss", "0.2"]
        summary = json.loads(subprocess.check_output([sys.executable, probe, *flags]))
        assert room.accounts() == {name: (1000 + net, 0) for name, net in summary["net"].items()}
        replay = json.loads(room.look("replay", "--table", "vegas-1", "--json"))
        assert replay["rounds"] == room.audit()["rounds"] >= summary["rounds"] / 3


@pytest.mark.unforked
@pytest.mark.long("embedded")
def test_play_resumes_from_the_same_cards_after_kill_9_of_each_part(tmp_path, broker):
    with Up(tmp_path, broker) as room:
        wire = Wire(room.port)
        wire.join("ann", rules="stacked")
        for victim in ("dealer", "bank", "edge", "broker"):
            wire.ready()
            room.kill(victim)
            if victim == "edge":
                assert wire.command("leave")["code"] == "rejoin"
                assert wire.join("ann", resume=True)["resumed"]
            assert wire.move("hit")["op"] == "ok"
            assert wire.move("hit")["op"] == "ok"
            assert wire.move("stand")["op"] == "ok"
            result = wire.last("settled")
            assert (result["hands"][0]["cards"], result["dealer"]) == (
                ["As", "3s", "5s", "6s"],
                ["2s", "4s", "7s", "8s"],
            )
        wire.command("leave")
        log = {event["seq"]: event for event in room.log_of("stacked-1")}
        for seq, event in wire.seen.items():
            assert event["type"] == "dealt" or event.items() <= log[seq].items()
        assert room.accounts() == {"ann": (960, 0)}


@pytest.mark.unforked
@pytest.mark.long("redis")
def test_a_random_shoe_the_chips_and_the_code_outlive_the_whole_room(tmp_path, broker):
    room = Up(tmp_path, broker, "--code", "walnut")
    with room:
        wire = Wire(room.port)
        wire.join("ann", rules="solo", buy_in=400, code="walnut")
        while wire.sync()[-1]["type"] != "turn" or "hit" not in wire.sync()[-1]["actions"]:
            wire.move("decline") if wire.sync()[-1]["type"] == "turn" else wire.ready()
        shoe = stored_shoe(room, "solo-1")
        hole = [event for event in room.log_of("solo-1") if event["type"] == "dealt"][-1]["dealer"][1]
        pids = room.pids.values()
        room.process.kill()
        until(lambda: not any(map(is_running, pids)))
    room.look("audit")  # it is clean, though the bank may not have caught up before the kill
    assert [(a["name"], a["balance"]) for a in json.loads(room.look("accounts", "--json"))] == [("ann", 600)]
    del room.flags[-2:]
    with room:
        assert Wire(room.port).join("eve")["code"] == "bad_code"
        assert "--code walnut" in room.process.stdout.readline()
        assert wire.join("ann", code="walnut")["resumed"]
        wire.move("hit")
        if wire.sync()[-1]["type"] == "turn":
            wire.move("stand")
        assert wire.last("revealed")["card"] == hole
        log = room.log_of("solo-1")
        drawn = sum(
            4 if e["type"] == "dealt" else e["type"] == "dealer_drew" for e in log[: wire.last("hit")["seq"]]
        )
        assert wire.last("hit")["card"] == shoe[drawn]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.unforked
@pytest.mark.long("redis-15", "embedded-2")
def test_stopping_leaves_no_process_behind_and_the_bots_stand_up(tmp_path, broker, number):
    with Up(tmp_path, broker, "--bots", "2", "--pace", "60") as room:
        until(lambda: Wire(room.port).discover()["tables"][0].get("bots") == 2)
        pids = room.pids.values()
        os.kill(room.process.pid, number)
        assert room.process.wait(30) == 0
        assert not any(map(is_running, pids))
    assert room.log.read_text() == ""
    assert list(room.accounts().values()) == [(1000, 0)] * 2


def test_a_folder_remembers_its_broker_and_a_table_takes_up_changed_rules(tmp_path):
    with Up(tmp_path, "embedded") as room:
        Wire(room.port).join("ann")
    refused = felt(
        "up", "--data", room.data, "--broker", "redis", "--bind", "127.0.0.1", "--port", 0, status=1
    )
    assert "embedded broker" in refused.stderr
    again = Up(tmp_path, "embedded", settings="[rules.vegas]\nmin_bet = 25")
    del again.flags[:2]
    with again:
        wire = Wire(again.port)
        assert wire.join("ann")["resumed"]
        assert wire.ready(10)["code"] == "bad_amount"
        assert Wire(again.port).join("bob", rules="solo")["code"] == "no_such_table"
        assert again.accounts() == {"ann": (0, 1000)}
