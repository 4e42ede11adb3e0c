"""The protocol, as a client with only a socket meets it in a real room."""

import json
import socket

import pytest

from felt_edge.sessions import Peer
from felt_edge.trust import Trust
from felt_edge.udp_socket import UdpSocket
from support.needs import need
from support.rooms import until
from support.wire import Wire


@pytest.fixture
def wire(room):
    return Wire(room.port)


def test_an_offer_lists_free_default_tables_first_and_can_be_filtered(wire):
    assert wire.discover()["tables"][0]["rules"] == "vegas"
    (listing,) = wire.discover(rules="european")["tables"]
    assert listing.items() >= {"table": "european-1", "game": "blackjack", "seats": 7, "min_bet": 10}.items()
    assert wire.discover(rules="stacked")["tables"][0]["predictable"] is True
    assert wire.discover(game="chess")["tables"] == []


def test_an_unpadded_discover_gets_the_cookie_alone(wire):
    offer = wire.ask({"op": "discover", "v": 1, "xid": "a1"})
    assert offer["cookie"]
    assert offer["tables"] == []


def test_an_unproven_address_never_gets_three_times_what_it_sent(wire):
    small = [b"{}", b'{"v":2}', b'{"op":1}', b'{"op":"join"}', b'{"op":"discover"}', b'{"op":"tables"}']
    padded = [b'{"op":"discover","pad":"%s"}' % (b"." * size) for size in range(0, 420, 7)]
    answered = 0
    for data in [*small, b'{"op":"sync","token":"","after":0}', *padded]:
        wire.send(data)
        wire.send({"op": "discover", "xid": "marker"})
        while wire.receive().get("xid") != "marker":
            answered += 1
            assert len(wire.data) <= 3 * len(data)
    assert answered > len(padded)


def test_a_named_port_gets_the_replies(room, wire):
    listener = Wire(room.port)
    port = listener.socket.getsockname()[1]
    listener.send = wire.send
    cookie = listener.discover(port=port)["cookie"]
    join = {
        "op": "join",
        "v": 1,
        "xid": "x",
        "cookie": cookie,
        "name": "porter",
        "key": "k",
        "rules": "stacked",
    }
    assert wire.ask(join)["code"] == "cookie"
    assert listener.enter(join | {"port": port})["op"] == "welcome"
    assert listener.ready()["op"] == "ok"
    assert wire.receive() == {}


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"v": 2}, "version"),
        ({"op": "dance"}, "bad_request"),
        ({"cookie": "forged"}, "cookie"),
        ({"name": "\x1b[2J"}, "bad_request"),
        ({"key": ""}, "bad_request"),
        ({"table": "vegas-9"}, "no_such_table"),
        ({"rules": "felt:{0}:*"}, "no_such_table"),
        ({"buy_in": 1001}, "no_funds"),
        ({"buy_in": 9}, "bad_amount"),
        ({"buy_in": True}, "bad_amount"),
        ({"resume": True}, "not_seated"),
    ],
)
def test_a_bad_join_gets_its_error_and_changes_nothing(room, wire, fields, code):
    assert wire.ask(wire.opening("join", name="nobody", key="k") | fields)["code"] == code
    assert not any(b"nobody" in entry[b"data"] for _, entry in room.redis().xrange("felt:{bank}:ledger"))


def test_a_name_belongs_to_its_key_whatever_its_case(room, wire):
    wire.join("Zoë", rules="solo")
    assert Wire(room.port).join("ZOE\u0308", key="guess")["code"] == "bad_key"
    assert wire.ready()["op"] == "ok"


def test_bad_commands_get_their_errors_and_change_nothing(room):
    ann, bob = Wire(room.port), Wire(room.port)
    ann.join("ann", rules="instant21", buy_in=100)
    bob.join("bob", rules="instant21")
    before = ann.sync()
    bets = [
        (-10, "bad_amount"),
        (10.5, "bad_amount"),
        (True, "bad_amount"),
        (101, "no_funds"),
        (501, "bad_amount"),
    ]
    assert [(bet, ann.ready(bet)["code"]) for bet, _ in bets] == bets
    assert ann.command("hit", turn=1)["code"] == "not_now"
    assert ann.command("hit")["code"] == "bad_request"
    assert ann.sync() == before
    while (turn := ann.sync()[-1])["type"] != "turn":
        assert (ann.ready()["op"], bob.ready()["op"]) == ("ok", "ok")
    other = bob if turn["seat"] == ann.place["seat"] else ann
    assert other.command("hit", turn=turn["seq"], seat=turn["seat"])["code"] == "not_your_turn"
    assert ann.sync()[-1] == turn


def test_a_resent_command_takes_effect_once_and_a_refusal_is_final(wire):
    wire.join("echo", rules="stacked", buy_in=100)
    wire.ready()
    hit = {"op": "hit", "token": wire.place["token"], "id": 5, "turn": wire.last("turn")["seq"]}
    buy = {"op": "buy", "token": wire.place["token"], "id": 6, "chips": 10}
    assert [wire.ask(hit)["op"] for _ in range(3)] == ["ok"] * 3
    refused = wire.ask(buy)
    assert (refused["code"], refused["table"]) == ("not_now", wire.place["table"])
    assert refused["head"] == wire.sync()[-1]["seq"]
    assert wire.ask(hit)["op"] == "ok"
    assert wire.ask(hit | {"id": 3})["code"] == "stale"
    assert [event["card"] for event in wire.sync() if event["type"] == "hit"] == ["5s"]


def test_joining_again_resumes_the_seat_and_replaces_the_old_address(room, wire):
    first = wire.join("nomad", rules="stacked")
    wire.ready()
    thief, elsewhere = Wire(room.port), Wire(room.port)
    assert thief.ask({"op": "leave", "token": first["token"], "id": 9})["code"] == "rejoin"
    second = elsewhere.join("nomad", rules="vegas")
    assert (first["resumed"], second["resumed"]) == (False, True)
    assert (second["table"], second["seat"], second["next_id"]) == (first["table"], first["seat"], 2)
    assert wire.command("leave")["code"] == "replaced"
    assert elsewhere.move("stand")["op"] == "ok"


def test_a_token_answers_for_a_while_after_leaving(wire):
    join = wire.opening("join", name="gone", key="k", rules="solo")
    welcome = wire.enter(join)
    leave = {"op": "leave", "token": welcome["token"], "id": 1}
    assert [wire.ask(leave)["op"] for _ in range(2)] == ["ok", "ok"]
    assert wire.ask(join) == welcome
    assert wire.sync()[-1]["type"] == "left"


def test_a_spectator_gets_every_event_but_not_the_hole_card_nor_a_move(room, wire):
    table, spectator = wire.join("star", rules="stacked")["table"], Wire(room.port)
    assert spectator.enter(spectator.opening("watch", table=table))["seat"] is None
    wire.ready()
    pushed = until(lambda: [e for e in spectator.receive().get("events", ()) if e["type"] == "dealt"])
    assert pushed[0]["dealer"] == ["2s", "??"]
    assert spectator.move("hit")["code"] == "not_seated"
    late = Wire(room.port)
    late.enter(late.opening("watch", table=table))
    assert late.sync() == wire.sync()
    assert '"4s"' not in json.dumps(late.sync())


def test_tables_open_as_they_fill_and_all_are_listed_in_pages(room, wire):
    tables = {Wire(room.port).join(f"crowd{n}", rules="solo")["table"] for n in range(12)}
    assert len(tables) == 12
    assert wire.join("late", table=min(tables))["code"] == "table_full"
    for op, key, wanted in [("tables", "table", tables), ("rules", "name", {"vegas", "classic", "solo"})]:
        pages = [wire.ask(wire.opening(op, page=page)) for page in range(wire.ask(wire.opening(op))["pages"])]
        assert len(pages) > 1
        assert {item[key] for page in pages for item in page[op]} >= wanted


def test_no_key_or_token_reaches_the_disk_or_a_log_line(room, wire):
    token = wire.join("spy", rules="stacked")["token"]
    wire.ready()
    stored = (room.data / "journal").read_text() + room.log.read_text()
    assert "spy" in stored
    assert token not in stored
    assert "secret-of" not in stored


@pytest.mark.parametrize(("packet_info", "source"), [(True, "127.0.0.5"), (False, "127.0.0.1")])
def test_a_reply_leaves_from_the_address_that_was_asked_where_the_system_can(packet_info, source):
    need(hasattr(socket, "SO_BINDTODEVICE"), "Linux")
    port = UdpSocket("0.0.0.0", 0, packet_info=packet_info)
    with port.socket:
        wire = Wire(port.socket.getsockname()[1], host="127.0.0.5")
        wire.send(b"x" * 5000)
        ((data, peer),) = until(lambda: list(port.drain(Trust(""))))
        assert 1200 < len(data) <= 1500
        port.send(b"{}", Peer(("127.0.0.1", 9)))  # a closed port harms nothing
        port.send(b'{"op":"hello"}', peer)
        assert (wire.receive(), wire.sender[0]) == ({"op": "hello"}, source)


def test_a_mistyped_table_or_rule_set_gets_the_nearest_name(wire):
    assert "did you mean 'vegas'?" in wire.join("typist", rules="vegs")["message"]
    assert "did you mean 'vegas-1'?" in wire.ask(wire.opening("watch", table="vegas"))["message"]
