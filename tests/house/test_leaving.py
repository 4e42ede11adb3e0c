"""Players who leave or are kicked in mid-game, in a real room."""

import pytest

from support.rooms import Up, until
from support.wire import Wire

SETTINGS = """
[rules.level]
base = "freezeout"
blind_step = 0

[rules.converted]
base = "holdem"
freezeout = true
min_buy_in = 1000

[rules.free-button]
base = "freezeout"
blind_step = 0
small_blind = 0

[rules.three]
base = "freezeout"
pause_seconds = 0.2

[rules.two]
base = "freezeout"
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("room"), "embedded", settings=SETTINGS) as up:
        yield up


def start(room, rules, players):
    wires = [Wire(room.port) for _ in range(players)]
    for seat, wire in enumerate(wires):
        assert wire.join(f"{rules} {seat}", rules=rules, players=players)["seat"] == seat
    for wire in wires:
        assert wire.ready()["op"] == "ok"
    until(lambda: all(wire.last("turn") for wire in wires))
    return wires


def of_type(room, table, kind):
    return [event for event in room.log_of(table) if event["type"] == kind]


@pytest.mark.parametrize("rules", ["level", "converted", "free-button"])
def test_a_tournament_that_all_have_left_is_called_off_and_each_takes_back_their_stack(room, rules):
    for wire in start(room, rules, 2):
        assert wire.command("leave")["op"] == "ok"
    left = until(lambda: of_type(room, f"{rules}-1", "left"), 30)
    assert [event["called_off"] for event in left] == [True, True]
    stacks = {event["name"]: event["chips"] for event in of_type(room, f"{rules}-1", "settled")}
    accounts = room.accounts()
    assert [accounts[name] for name in stacks] == [(chips, 0) for chips in stacks.values()]
    assert sum(stacks.values()) == 2000 and not of_type(room, f"{rules}-1", "placed")
    assert Wire(room.port).join(f"{rules} 0", rules="vegas")["table"] == "vegas-1"


def fold_until(wires, condition):
    def folded():
        turn = wires[0].last("turn")
        wires[turn["seat"]].move("fold")
        return condition()

    until(folded)


def test_one_who_is_kicked_from_a_tournament_leaves_with_their_stack_as_the_host_was_told(room):
    wires = start(room, "three", 3)
    waited_for = wires[0].last("turn")["seat"]
    kicked = 1 if waited_for == 2 else 2
    name = f"three {kicked}"
    assert "leaves the table with their chips" in room.look("admin", "kick", name)
    until(lambda: wires[0].last("leaving"))

    again = Wire(room.port)
    request = again.opening("join", name=name, key=f"secret-of-{name}", rules="vegas")
    refusal = again.ask(request, patient=False)
    assert (refusal.get("code"), "host has removed you" in refusal["message"]) == ("busy", True)

    fold_until(wires, lambda: wires[0].last("settled"))
    left = until(lambda: wires[0].last("left"))
    assert (left["name"], left["reason"], left["chips"] >= 990) == (name, "kicked", True)
    assert again.enter(request)["table"] == "vegas-1" and again.last("joined")["chips"] == left["chips"]
    until(lambda: len(wires[0].last("dealt")["hands"]) == 2)
    assert room.audit()["ok"]


def test_a_kick_that_leaves_one_player_makes_them_the_winner(room):
    wires = start(room, "two", 2)
    kicked = wires[0].last("turn")["seat"]
    room.look("admin", "ban", f"two {kicked}")
    (placed,) = until(lambda: of_type(room, "two-1", "placed"))
    assert (placed["seat"], placed["place"]) == (1 - kicked, 1)
    accounts = room.accounts()
    assert (accounts[f"two {kicked}"], accounts[f"two {1 - kicked}"]) == ((995, 0), (1005, 0))


def test_one_who_left_in_mid_round_is_not_welcomed_back_to_a_seat_that_is_about_to_go(room):
    stays, goes = start(room, "duel", 2)
    goes.command("leave")
    request = goes.opening("join", name="duel 1", key="secret-of-duel 1", rules="duel")
    assert "when this round ends" in goes.ask(request, patient=False).get("message", "")
    stays.move("stand")
    assert goes.enter(request)["resumed"] is False
