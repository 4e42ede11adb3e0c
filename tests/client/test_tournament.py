"""Tournaments, through the library and a real room."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import pytest

from client.test_cash_table import at, next_of, refusal
from felt.base.runtime import cancel_all
from felt.client import Proof, blocking, join, read_link, standings, tournaments, watch
from support.lossy import lossy_link
from support.rooms import Up, felt, until
from support.tournament_kills import check_unbroken

SETTINGS = """
[rules.tournament]
seats = 3
entry = 100
stack = 100000
levels = [[1, 2]]
late_entry_level = 0
pause_seconds = 0.05

[rules.turbo]
base = "tournament"
seats = 3
stack = 100
levels = [[25, 50]]
late_entry_level = 0
pause_seconds = 0.05
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("room"), "embedded", settings=SETTINGS) as up:
        yield up


async def play(player, seen, is_bold):
    """All in while it is bold, and else as cheaply as it can."""
    async for event in player:
        seen.append((player.table, event))
        if (turn := player.turn) and is_bold():
            action = next(action for action in ("raise", "call", "check") if action in turn.actions)
            await player.move(action, turn.max_to if action == "raise" else None)
        elif turn:
            await player.move("check" if "check" in turn.actions else "fold")


async def soon(look):
    async with asyncio.timeout(60):
        while not (found := await look()):
            await asyncio.sleep(0.1)
    return found


async def standings_when(player, condition):
    async def look():
        return condition(now := await player.standings()) and now

    return await soon(look)


async def test_a_player_who_was_cut_off_during_a_move_and_a_restart_plays_on_at_the_new_table(room):
    cut, bold, seen = set(), set(), {}
    async with AsyncExitStack() as stack:
        players = []
        for name in ("ann", "bob", "cy", "dee"):
            port = stack.enter_context(lossy_link(room.port, 0, is_cut=lambda name=name: name in cut))
            visit = join(name, rules="tournament", players=4, host="127.0.0.1", port=port)
            players.append(await stack.enter_async_context(visit))
        (name,) = {player.tournament for player in players}
        games = [
            asyncio.create_task(play(p, seen.setdefault(p, []), lambda p=p: p.name in bold)) for p in players
        ]
        begun = await standings_when(players[0], lambda now: now.state == "running")
        away = next(p for p in players if any(s.name == p.name and s.table != name for s in begun.stacks))
        fan = await stack.enter_async_context(watch(f"{name}.2", **at(room)))
        watching = asyncio.create_task(play(fan, seen.setdefault(fan, []), None))
        await away.sit_out()
        cut.add(away.name)
        bold |= {each.name for each in begun.stacks if each.table == name}

        async def table_is_broken():
            return (await standings(name, **at(room))).tables == (name,)

        await soon(table_is_broken)
        await asyncio.to_thread(room.kill, "edge")
        assert away.table == f"{name}.2"
        cut.clear()
        await away.sit_in()
        arrived = len(seen[away])

        async def has_its_own_shuffle():
            return away.table == name and any(verdict.own_seed for verdict in away.verdicts.values())

        await soon(has_its_own_shuffle)
        bold |= {player.name for player in players}
        await asyncio.gather(*games)
        await cancel_all(watching)
        final = await standings_when(away, lambda now: now.state == "finished")

    assert len(seen[away]) > arrived and check_unbroken(away.name, seen[away]) >= 1
    assert (fan.table, fan.seat) == (name, None)
    for visitor in (*players, fan):
        assert Proof.FAILED not in {verdict.proof for verdict in visitor.verdicts.values()}
    assert {(p.name, p.place, p.prize) for p in players} == {(p.name, p.place, p.prize) for p in final.places}
    accounts = room.accounts()
    assert [accounts[player.name] for player in players] == [(900 + player.prize, 0) for player in players]
    assert sum(player.prize for player in players) == final.pool == 400
    assert (name, "finished") in [(each.name, each.state) for each in await tournaments(**at(room))]


async def test_a_private_tournament_is_started_entered_late_and_again_paused_and_called_off(room):
    own = {"entry": 50, "levels": [[1, 2], [2, 4]], "late_entry_level": 1, "reentries": 1}
    async with AsyncExitStack() as stack:
        eve = await stack.enter_async_context(
            join("eve", rules="tournament", own=own, private=True, **at(room))
        )
        way = read_link(await eve.link()).arguments
        assert (way["table"], eve.is_opener, eve.private) == (eve.tournament, True, True)
        fay = await stack.enter_async_context(join("fay", **way))
        assert (await refusal(fay.start())).code == "illegal"
        await eve.start()
        gus = await stack.enter_async_context(join("gus", **way))
        games = {asyncio.create_task(play(p, [], lambda p=p: p is not gus)): p for p in (eve, fay, gus)}
        (done,), going = await asyncio.wait(games, return_when=asyncio.FIRST_COMPLETED)
        await cancel_all(*going)
        assert (games[done].place, games[done].prize) == (3, 0)
        again = await stack.enter_async_context(join(games[done].name, **way))
        opener = again if again.name == "eve" else eve
        assert opener.is_opener and again.place is None
        assert [await opener.pause(), await opener.pause()] == [True, False]
        paused = await standings_when(again, lambda now: now.state == "paused")
        assert (paused.entrants, paused.entries, paused.pool) == (3, 4, 200)
        assert eve.tournament not in [each.name for each in await tournaments(**at(room))]
        assert await opener.resume()
        assert (await refusal(opener.call_off("winner takes all"))).code == "bad_request"
        assert await opener.call_off("refund")
    over = await standings_when(eve, lambda now: now.state == "finished")
    accounts = room.accounts()
    assert over.called_off == "refund" and {accounts[name] for name in ("eve", "fay", "gus")} == {(1000, 0)}


async def test_leaving_before_the_start_gives_the_entry_back(room):
    async with join("hal", rules="tournament", own={}, **at(room)) as hal:
        await hal.leave()
        assert (await next_of(hal, "paid")).why == "refund"
    assert (hal.place, hal.prize, room.accounts()["hal"]) == (None, 0, (1000, 0))


def test_bots_by_the_handful_fill_a_tournament_against_a_blocking_player(room):
    def bots(*flags):
        # With `env` it is a process of its own, since this one has threads and cannot fork.
        return felt("bot", *flags, "--pace", 0, *room.address, env={"PYTHONUNBUFFERED": "1"}).stdout

    with blocking.join("ida", rules="turbo", players=7, **at(room)) as ida, ThreadPoolExecutor() as pool:
        by_rules = pool.submit(bots, "--rules", "turbo", "--players", 7, "--count", 2, "--name", "Jo")
        by_name = pool.submit(bots, "--table", ida.tournament, "--count", 4)
        for event in ida:
            if event.type == "joined" and event.name == "ida":
                assert event.seat == ida.seat
            elif turn := ida.turn:
                ida.move("call" if "call" in turn.actions else "check")
        told = re.findall(r"(.*) leaves .* place (\d)", by_rules.result() + by_name.result())
    over = until(lambda: (now := blocking.standings(ida.tournament, **at(room))).state == "finished" and now)
    assert {*told, ("ida", str(ida.place))} == {(each.name, str(each.place)) for each in over.places}
    assert {name for name, _ in told} == {"Jo 1", "Jo 2", "Clover", "Marble", "Domino", "Pepper"}


async def test_a_call_off_that_ends_the_openers_sitting_at_once_is_not_told_as_too_late(room):
    async with join("una", rules="tournament", own={}, private=True, **at(room)) as una:
        assert await una.call_off("refund")
    assert room.accounts()["una"] == (1000, 0)
