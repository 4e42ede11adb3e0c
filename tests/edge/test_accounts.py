"""Asking the bank for an account and for the winnings, and reading back one's own cards."""

from random import Random

import pytest

from felt_bank.diaries import HOUR, Diary, winners
from felt_bank.ledger import HOUSE, LedgerEntry, Movement, stack
from felt_edge.tickets import Tickets
from support.rooms import Up, until
from support.wire import Wire

CODE = "friday"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("room"), "embedded", "--code", CODE, "--web-port", 0) as up:
        yield up


def ask(room, op, **fields):
    wire = Wire(room.port)
    return wire.ask(wire.opening(op, **{"code": CODE, **fields}))


def account(room, name, **fields):
    reply = ask(room, "account", name=name, **{"key": f"secret-of-{name.lower()}", **fields})
    return reply.get("account") or reply["code"]


def play_a_hand(room, *names, **wish):
    """The first to move folds, and both leave. Returns the table."""
    first, second = wires = [Wire(room.port) for _ in names]
    table = first.join(names[0], code=CODE, rules="holdem", **wish)["table"]
    second.join(names[1], code=CODE, table=table)
    for wire in wires:
        wire.ready(0)
    wires[until(lambda: first.last("turn"))["seat"]].move("fold")
    for wire in wires:
        wire.command("leave")
    until(lambda: all(account(room, name)["stays"][0].get("left") for name in names))
    return table


def cards_seen(room, table, **fields):
    wire = Wire(room.port)
    wire.enter(wire.opening("watch", table=table, code=CODE, **fields))
    wire.place["after"] = 0
    return [hand["cards"] != ["??", "??"] for hand in wire.last("dealt")["hands"]]


def test_an_account_is_told_only_to_its_key_and_its_ticket_shows_only_its_cards(room):
    assert account(room, "Ann") == {"name": "Ann", "chips": 1000, "at_table": 0, "won": 0, "free": True}
    assert account(room, "Ann", key="another")["free"]  # asking opened none
    table = play_a_hand(room, "Ann", "Bo b")
    play_a_hand(room, "Cy", "Di", private=True)
    room.look("admin", "give", "Ann", 500)
    ann, bob = account(room, "ANN"), account(room, "Bo b")
    assert (ann["name"], abs(ann["won"]), ann["chips"]) == ("Ann", 5, 1500 + ann["won"])
    assert [stay["table"] for stay in ann["stays"]] == [table]
    assert abs(account(room, "Cy")["won"]) == 5
    assert account(room, "Ann", key="another") == "bad_key"
    assert account(room, "Bo  b") == account(room, "a>b") == "bad_request"
    assert account(room, "Ann", code="monday") == ask(room, "winnings", code=None)["code"] == "bad_code"

    told = [(player["name"], player["won"]) for player in ask(room, "winnings")["players"]]
    assert told == sorted([("Ann", ann["won"]), ("Bo b", bob["won"])], key=lambda each: -each[1])

    seen = [cards_seen(room, table, ticket=each["ticket"]) for each in (ann, bob)]
    assert sorted(seen) == [[False, True], [True, False]] and cards_seen(room, table) == [False, False]
    assert ask(room, "watch", table=table, ticket="0" * 24)["code"] == "bad_request"
    assert ask(room, "watch", table="holdem-t99", past=True)["code"] == "no_such_table"

    room.kill("bank")
    assert account(room, "Ann") | {"ticket": ""} == ann | {"ticket": ""}
    room.look("admin", "reset-key", "Ann")
    assert account(room, "Ann", key="another").keys().isdisjoint({"ticket", "stays"})
    room.look("admin", "ban", "Ann")
    assert account(room, "Ann") == "banned"
    room.audit()


def test_a_ticket_is_good_for_a_minute():
    ticket = (tickets := Tickets(Random(1))).issue("Ann", 100)
    assert [tickets.holder(ticket, now) for now in (159, 160)] == ["Ann", None]


def test_an_evenings_winnings_start_afresh_after_six_hours_without_play():
    diaries = {"Ann": Diary(), "Bob": Diary()}

    def win(name, chips, hour):
        facts = {"postings": {HOUSE: -chips, stack(1): chips}, "sitting": 1, "table": "vegas-1"}
        diaries[name].note(LedgerEntry(type=Movement.SETTLED, at=hour * HOUR, name=name, **facts))
        return [(winner.name, winner.won) for winner in winners(diaries)]

    win("Ann", 50, 1)
    assert win("Bob", 70, 2) == [("Bob", 70), ("Ann", 50)]
    assert win("Ann", 30, 6) == [("Ann", 80), ("Bob", 70)]
    assert win("Ann", -10, 13) == [("Ann", -10)]
