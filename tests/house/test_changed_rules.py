"""A room that is started again with other rules."""

import asyncio

from felt.client import join
from felt.client.autoplay import Autoplay
from support.rooms import Up, until
from support.wire import Wire


def restarted_with(room, settings):
    room.config.write_text(settings)
    return room


def listed(room):
    wire = Wire(room.port)
    return {table["table"]: table for table in wire.ask(wire.opening("tables"))["tables"]}


def test_a_changed_buy_in_sends_those_who_wait_back_to_the_bank_and_the_table_takes_the_new_one(tmp_path):
    with (room := Up(tmp_path, "embedded", settings="")):
        Wire(room.port).join("ann", rules="freezeout")
    with restarted_with(room, "[rules.freezeout]\nmin_buy_in = 500\nmax_buy_in = 500"):
        assert room.accounts() == {"ann": (1000, 0)}
        assert "buy in 500" in listed(room)["freezeout-1"]["stakes"]
        for name, where in (("bob", {"rules": "freezeout"}), ("ann", {"table": "freezeout-1"})):
            assert Wire(room.port).join(name, **where).get("table") == "freezeout-1"
        assert room.accounts() == {"ann": (500, 500), "bob": (500, 500)}


def test_a_match_that_has_not_begun_is_dealt_at_the_new_blinds(tmp_path):
    with (room := Up(tmp_path, "embedded", settings="")):
        Wire(room.port).join("ann", rules="freezeout", players=2)
    with restarted_with(room, "[rules.freezeout]\nsmall_blind = 25\nbig_blind = 50"):
        ann, bob = Wire(room.port), Wire(room.port)
        assert ann.join("ann")["resumed"] and bob.join("bob", rules="freezeout")["table"] == "freezeout-1"
        ann.ready(), bob.ready()
        assert ann.last("dealt")["blinds"] == [25, 50]
        assert room.audit()["ok"]


def test_a_table_under_earlier_rules_offers_no_seat_and_takes_up_the_new_ones_when_it_can(tmp_path):
    with (room := Up(tmp_path, "embedded", settings="[rules.gone]")):
        for name, rules in (("ann", "gone"), ("bob", "holdem"), ("cy", "holdem"), ("di", "holdem")):
            Wire(room.port).join(name, rules=rules)
    with restarted_with(room, "[rules.holdem]\nseats = 2\nmin_buy_in = 100\nmax_buy_in = 100"):
        tables = listed(room)
        assert (tables["gone-1"]["free"], tables["holdem-1"]["free"]) == (0, 0)
        assert "no longer offers gone" in Wire(room.port).join("eve", table="gone-1")["message"]
        assert "earlier rules" in Wire(room.port).join("eve", table="holdem-1")["message"]
        assert Wire(room.port).join("eve", rules="holdem")["table"] == "holdem-2"
        for name in ("ann", "bob", "di"):
            (wire := Wire(room.port)).join(name)
            wire.command("leave")
        until(lambda: "gone-1" not in listed(room))
        assert Wire(room.port).join("fay", table="holdem-1")["rule_set"]["max_buy_in"] == 100
    with restarted_with(room, "[rules.gone]"):
        assert listed(room)["gone-1"]["free"] == 7
        assert room.audit()["ok"]


async def test_a_player_learns_rules_that_changed_in_mid_hand_and_a_bot_plays_on_by_them(tmp_path):
    stacked = '[rules.vegas]\nshuffle = "none"\npenetration = 0\n'
    with (room := Up(tmp_path, "embedded", settings=stacked)):
        (wire := Wire(room.port)).join("ann")
        wire.ready()
    with restarted_with(room, stacked + "min_bet = 25"):
        async with join("ann", key="secret-of-ann", host="127.0.0.1", port=room.port) as ann:
            assert ann.rules.min_bet == 10
            await asyncio.wait_for(Autoplay(pace=0, rounds=3).play(ann), 40)
            assert ann.rules.min_bet == 25
        bets = [event["bet"] for event in room.log_of("vegas-1") if event["type"] == "readied"]
        assert bets == [10, 25, 25] and room.audit()["ok"]
