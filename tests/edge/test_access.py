"""A room with a code and small limits. Only 127.0.0.1 is trusted, so each test has an address of its own."""

import sys

import pytest

from support.rooms import SETTINGS, Up, until
from support.wire import Wire

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8 on loopback")

LIMITS = """
trusted = "127.0.0.1"
joins_per_minute = 6
new_accounts_per_hour = 2
wrong_keys_per_minute = 3
max_spectators = 2
"""
CODE = {"code": "Blue Fox"}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(
        tmp_path_factory.mktemp("room"), "embedded", "--code", "Blue Fox", settings=LIMITS + SETTINGS
    ) as up:
        yield up


def knock(room, source, op="join", **fields):
    wire = Wire(room.port, source=source)
    fields = {"key": "k", "rules": "solo", **CODE, **fields}
    reply = wire.ask(wire.opening(op, **fields), patient=False)
    return reply.get("code", "welcome"), reply.get("message", "")


def test_joining_and_watching_need_the_code_in_any_letter_case(room):
    assert Wire(room.port).discover()["locked"] is True
    for op in ("join", "watch"):
        tries = [None, "Blue Box", "  BLUE fox "]
        answers = [knock(room, "127.0.0.1", op, name="ann", table="vegas-1", code=code)[0] for code in tries]
        assert answers == ["bad_code", "bad_code", "welcome"]
    assert knock(room, "127.0.0.1", name="ann", resume=True, code=None)[0] == "bad_code"


def test_a_text_player_is_told_how_to_give_the_code(room):
    wires = Wire(room.port), Wire(room.port)
    ann, bob = (wire.socket for wire in wires)
    wires[0].send(b"BlackJack>join?>tess>")
    ann.settimeout(20), bob.settimeout(20)
    assert ann.recv(999).endswith(b"Then send BlackJack>join?>tess>duel>CODE>\n")
    wires[0].send(b"BlackJack>join?>tess>duel>blue fox>")
    wires[1].send(b"BlackJack>join?>tom>>Blue Fox")
    assert ann.recv(999).startswith(b"BlackJack>join!>") and bob.recv(999).startswith(b"BlackJack>join!>")


def test_guessing_the_code_locks_that_address_out_even_from_the_right_one(room):
    answers = [
        knock(room, "127.0.0.2", name="eve", code=code)[0] for code in ("a", "b", "c", "d", "blue fox")
    ]
    assert answers == ["bad_code"] * 3 + ["busy"] * 2
    assert knock(room, "127.0.0.3", name="eve")[0] == "welcome"


def test_only_wrong_keys_count_as_wrong(room):
    keys = ["right", "right", "x", "y", "z", "right"]
    answers = [knock(room, "127.0.0.4", name="kay", key=key)[0] for key in keys]
    assert answers == ["welcome"] * 2 + ["bad_key"] * 3 + ["busy"]


def test_a_burst_of_new_names_opens_no_more_accounts_than_the_limit_and_known_names_still_join(room):
    wire = Wire(room.port, source="127.0.0.5")
    for join in [wire.opening("join", name=f"new{n}", key="k", rules="solo", **CODE) for n in range(3)]:
        wire.send(join)
    answers = []

    def all_are_answered():
        wire.seen.clear()  # it sits at two tables, whose events have the same numbers
        if "xid" in (reply := wire.receive()):
            answers.append(reply)
        return len(answers) == 3

    until(all_are_answered)
    assert sorted(answer.get("code", "welcome") for answer in answers) == ["busy", "welcome", "welcome"]
    assert "Too many new names" in knock(room, "127.0.0.5", name="new2")[1]
    assert knock(room, "127.0.0.5", name="new0")[0] == "welcome"


@pytest.mark.parametrize(("source", "let_in"), [("127.0.0.6", 6), ("127.0.0.1", 7)])
def test_joins_are_limited_for_each_address_that_is_not_trusted(room, source, let_in):
    answers = [knock(room, source, name="jo")[0] for _ in range(7)]
    assert answers == ["welcome"] * let_in + ["busy"] * (7 - let_in)


def test_a_spectator_who_leaves_makes_room_for_another(room):
    first = Wire(room.port)
    assert first.enter(first.opening("watch", table="solo-1", **CODE))["op"] == "welcome"
    assert "busy" in [knock(room, "127.0.0.1", "watch", table="solo-1")[0] for _ in range(2)]
    first.command("leave")
    assert knock(room, "127.0.0.1", "watch", table="solo-1")[0] == "welcome"
