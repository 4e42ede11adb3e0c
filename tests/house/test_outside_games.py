"""Real rooms with a game from another package."""

import json
import subprocess

from support.plug_ins import install
from support.rooms import FELT, SETTINGS, Up, felt, running, until
from support.wire import Wire


def test_bots_play_an_outside_game_which_is_then_replayed_verified_and_audited(tmp_path, monkeypatch):
    env = install(tmp_path / "site", monkeypatch)
    with Up(tmp_path, "embedded") as room:
        bot = [*FELT, "bot", "--rules", "high-card", "--rounds", 3, "--pace", 0, *room.address]
        with running([*bot, "--name", "one"], stdout=subprocess.DEVNULL) as one:
            felt(*bot[len(FELT) :], "--name", "two", env=env)
            assert one.wait(40) == 0
        assert "one showed" in room.look("replay", "--table", "high-card-1", env=env)
        assert "3 verified" in room.look("verify", "--table", "high-card-1", env=env)
        assert json.loads(room.look("audit", "--json", env=env))["rounds"] == 3
    assert {"Showed", "high_card.Showed"} <= json.loads(felt("schema", env=env).stdout)["$defs"].keys()


def test_a_game_that_no_longer_loads_is_named_and_its_table_waits_for_it(tmp_path, monkeypatch):
    install(site := tmp_path / "site", monkeypatch, misnamed="high_card:GAME")
    with (room := Up(tmp_path, "embedded", settings='[rules.quick]\nbase = "high-card"\nturn_seconds = 5')):
        assert Wire(room.port).join("ann", rules="high-card")["op"] == "welcome"
    assert "The game 'misnamed'" in room.log.read_text()

    (site / "high_card.py").rename(site / "kept.py")
    (site / "high_card.py").write_text("raise RuntimeError('out of cards')")
    with room:
        assert (
            "The game 'high-card' (high_card:GAME) did not load. RuntimeError: out of" in room.log.read_text()
        )
        wire = Wire(room.port)
        assert not [t for t in wire.ask(wire.opening("tables"))["tables"] if t["game"] == "high-card"]
        assert "did not load" in wire.join("bob", rules="quick")["message"]
        assert "cannot deal" in wire.join("ann")["message"]
        assert wire.join("bob")["table"] == "vegas-1"

    (site / "kept.py").replace(site / "high_card.py")
    with room:
        assert Wire(room.port).join("ann")["table"] == "high-card-1"


def test_a_game_that_fails_when_a_clock_runs_out_stops_only_its_own_table(tmp_path, monkeypatch):
    install(site := tmp_path / "site", monkeypatch)
    source = site / "high_card.py"
    source.write_text(source.read_text().replace("return Kept(seat=turn.seat)", "raise KeyError('kept')"))
    settings = f"{SETTINGS}turn_seconds = 1\n[rules.high-card]\nturn_seconds = 0.1"
    with Up(tmp_path, "embedded", settings=settings) as room:
        for name in ("ann", "bob"):
            (wire := Wire(room.port)).join(name, rules="high-card")
            wire.ready()
        until(lambda: "its table's clocks are stopped" in room.log.read_text())
        (wire := Wire(room.port)).join("cy", rules="stacked")
        wire.ready()
        assert until(lambda: wire.last("stood"))["timed_out"]
        said = room.log.read_text()
        assert said.count("KeyError: 'kept'") == 1 and '"table": "high-card-1"' in said
        room.log.write_text("")  # its traceback is the one that was expected
