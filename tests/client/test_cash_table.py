"""A cash game and a table of one's own, through the library and a real room."""

import asyncio
import json
import os
import signal

import pytest

from felt.client import RefusedError, blocking, find_rooms, join, read_link, watch
from felt.client.discovery import all_tables
from felt_dealer.dealer import CHAT_LINES
from support.rooms import Up, felt
from support.wire import Wire

SETTINGS = """
[rules.cash]
pause_seconds = 0.5

[rules.slow]
base = "cash"
pause_seconds = 60
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("room"), "embedded", settings=SETTINGS) as up:
        yield up


def at(room):
    return {"host": "127.0.0.1", "port": room.port}


async def next_of(player, kind):
    async with asyncio.timeout(30):
        return await anext(event async for event in player if event.type == kind)


async def refusal(call):
    with pytest.raises(RefusedError) as raised:
        await call
    return raised.value


async def test_a_hand_with_more_time_a_top_up_and_a_player_who_sits_out(room):
    async with (
        join("ann", rules="cash", buy_in=300, new_table=True, **at(room)) as ann,
        join("bob", table=ann.table, buy_in=300, **at(room)) as bob,
    ):
        assert not bob.can_ready and (bob.opener, bob.is_opener) == (None, False)
        turn, _ = await next_of(ann, "turn"), await next_of(bob, "turn")
        mover, other = (ann, bob) if turn.seat == ann.seat else (bob, ann)
        assert [await mover.more_time() for _ in range(3)] == [True, True, False]
        assert not await other.more_time() and not await other.show()
        await mover.buy(100)
        assert (mover.topping_up, mover.chips) == (100, 300)
        assert (await refusal(mover.buy(100))).code == "not_now"
        assert [await mover.sit_out(), await mover.sit_out(), mover.sitting_out] == [True, False, True]
        assert (await refusal(other.pause())).code == "illegal"
        assert await mover.move("fold")
        assert (await next_of(mover, "round_opened")).out == (mover.seat,)
        assert (mover.topping_up, mover.chips, mover.can_ready) == (0, 395, False)
        assert [await mover.sit_in(), await mover.sit_in(), mover.sitting_out] == [True, False, False]
        await next_of(mover, "dealt")


async def test_a_top_up_that_the_bank_does_not_answer_gives_way_to_a_move_and_costs_nothing(room):
    async with (
        join("nan", rules="cash", own={}, buy_in=300, **at(room)) as nan,
        join("oz", table=nan.table, buy_in=300, **at(room)) as oz,
    ):
        turn, _ = await next_of(nan, "turn"), await next_of(oz, "turn")
        mover, bank = nan if turn.seat == nan.seat else oz, room.pids["bank"]
        os.kill(bank, signal.SIGSTOP)
        try:
            refused, moved = await asyncio.gather(refusal(mover.buy(100)), mover.move("call"))
        finally:
            os.kill(bank, signal.SIGCONT)
        assert (refused.code, moved) == ("stale", True)
        await mover.buy(50)
        assert mover.topping_up == 50


async def test_a_winner_whom_nobody_called_may_show_once(room):
    async with (
        join("jo", rules="cash", own={"pause_seconds": 3}, **at(room)) as jo,
        join("kim", table=jo.table, **at(room)) as kim,
    ):
        turn, _ = await next_of(jo, "turn"), await next_of(kim, "turn")
        loser, winner = (jo, kim) if turn.seat == jo.seat else (kim, jo)
        await loser.move("fold")
        await next_of(winner, "may_show")
        cards = winner.hole_cards
        assert [winner.can_show, await winner.show(), await winner.show()] == [True, True, False]
        assert (await next_of(loser, "showed")).cards == cards


async def test_a_pause_of_the_room_outlives_the_dealer_and_holds_at_a_new_table(room):
    room.look("admin", "pause")
    try:
        async with join("lou", rules="slow", **at(room)) as lou:  # whose credit comes behind the pause
            assert lou.paused
        await asyncio.to_thread(room.kill, "dealer")
        async with join("max", rules="slow", own={}, **at(room)) as opener:
            assert opener.paused and "only the host" in (await refusal(opener.resume())).message
    finally:
        room.look("admin", "resume")


async def test_one_who_sits_out_where_rounds_are_confirmed_can_confirm_only_after_sitting_in(room):
    async with join("cy", rules="holdem", new_table=True, **at(room)) as cy:
        await cy.ready()
        await cy.sit_out()
        await next_of(cy, "sat_out")
        assert not cy.can_ready
        await cy.sit_in()
        await next_of(cy, "sat_in")
        assert cy.can_ready


async def test_chat_is_cleaned_and_its_limit_outlasts_the_seat(room):
    async with join("dee", rules="slow", **at(room)) as dee:
        await dee.say("  good\r\nluck\x1b\u202e 👩\u200d🚀 ")
        said = await next_of(dee, "said")
        assert (said.name, said.text) == ("dee", "good luck 👩\u200d🚀")
        for text in ("", " \u200b", "x" * 201, "x" * 100_000):
            assert (await refusal(dee.say(text))).code == "bad_request"
        with pytest.raises(RefusedError, match="too fast"):
            for _ in range(20 * CHAT_LINES):
                await dee.say("hi")


async def test_a_command_goes_ahead_of_the_chat_that_waits(room):
    async with join("eve", rules="slow", own={}, **at(room)) as eve:
        await asyncio.gather(*(eve.say(f"line {n}") for n in range(4)), eve.sit_out())
        kinds = [event.type for event in eve.events if event.type in ("said", "sat_out")]
        assert kinds == ["said", "sat_out", "said", "said", "said"]


async def test_a_private_table_is_reached_only_by_its_link_and_outlives_the_services(room):
    own = {"small_blind": 25, "big_blind": 50, "min_buy_in": 50, "max_buy_in": 100, "seats": 3}
    async with join("fay", rules="slow", own=own, private=True, **at(room)) as fay:
        assert (fay.is_opener, fay.private, fay.chips, fay.rules.seats) == (True, True, 100, 3)
        assert [await fay.pause(), await fay.pause(), fay.paused] == [True, False, True]
        for service in ("dealer", "edge"):
            await asyncio.to_thread(room.kill, service)
        assert [await fay.set_blinds(10, 20), await fay.set_blinds(10, 20)] == [True, False]
        (found,) = await find_rooms(rules="slow", **at(room))
        assert fay.table not in [listing.table for listing in (*found.tables, *await all_tables(found))]
        near_miss = Wire(room.port).join("gus", table=fay.table[:-1])
        assert near_miss["code"] == "no_such_table" and fay.table not in near_miss["message"]
        way = read_link(await fay.link()).arguments
        async with watch(**way) as spectator, join("gus", **way) as gus:
            assert (gus.chips, gus.rules.big_blind, gus.paused, gus.is_opener) == (100, 20, True, False)
            assert (spectator.opener, spectator.is_opener) == ("fay", False)
            assert "Only fay" in (await refusal(gus.resume())).message
            assert [await fay.remove("GUS"), await fay.remove("gus")] == [True, False]
            assert (await next_of(gus, "left")).chips == 100
        again = await refusal(join("gus", **way).__aenter__())
        assert (again.code, again.message) == ("banned", f"fay has removed you from {fay.table}.")
        assert [await fay.resume(), await fay.resume(), fay.paused] == [True, False, False]
    assert room.accounts()["gus"] == (1000, 0)


def test_a_script_opens_a_table_that_is_listed_but_not_given_to_those_who_ask_for_its_rules(room):
    with blocking.join("hal", rules="vegas", own={"min_bet": 50}, **at(room)) as hal:
        hal.say("anyone?")
        assert [hal.sit_out(), hal.sitting_out, hal.sit_in(), hal.pause(), hal.paused] == [True] * 5
        assert read_link(hal.link()).table == hal.table
        listed = {each["table"]: each for each in json.loads(felt("tables", "--json", *room.address).stdout)}
        own = listed[hal.table]
        assert (own["opener"], own["paused"], own["min_bet"], "rule_set" in own) == ("hal", True, 50, False)
        assert "opened by hal, paused" in " ".join(felt("tables", *room.address).stdout.split())
        assert Wire(room.port).join("ivy", rules="vegas")["table"] == "vegas-1"
