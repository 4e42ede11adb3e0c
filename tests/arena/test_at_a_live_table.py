"""A real room gives the arena's views, and seats a bot file."""

import asyncio
import subprocess
from contextlib import AsyncExitStack
from random import Random

import pytest

from felt.arena import Arena
from felt.client import join
from felt.engine.dealing import dealing_of
from felt.engine.registry import game_named
from support.rooms import FELT

ROUNDS = 4


async def play(player, names, chance, asked):
    """Returns each round's events. `asked` gathers everyone's views and answers, by round."""
    rounds, events = [], []
    async for event in player:
        events = [event] if event.type == "round_opened" else [*events, event]
        if event.type == "settled" and event.seat == len(names) - 1:
            rounds.append(events)
            if len(rounds) == ROUNDS:
                return rounds
        elif (view := player.view) and not view.actions:
            assert (view.seat, view.stack) == (player.seat, player.chips)
            await player.ready(view.min_to + 2 * view.seat if view.max_to else 0)
        elif view:
            action = chance.choice(view.actions[:1] + view.actions[1:] * 3)
            move = action, view.min_to if action == "raise" else None
            asked.setdefault(player.round, []).append((view, move))
            await player.move(*move)
    raise AssertionError("The seat was lost.")


@pytest.mark.parametrize(("rules", "count"), [("holdem", 3), ("vegas", 2), ("duel-blind", 2)])
async def test_player_view_is_the_arenas_view(room, rules, count):
    names, asked = [f"{rules}{seat}" for seat in range(count)], {}
    async with AsyncExitStack() as stack:
        at = {"rules": rules, "host": "127.0.0.1", "port": room.port}
        players = [await stack.enter_async_context(join(name, **at)) for name in names]
        seen = await asyncio.gather(*(play(p, names, Random(p.seat), asked) for p in players))
    dealing, arena = dealing_of(game_named(players[0].rules.game)), Arena(players[0].rules, names)
    for views in zip(*seen, strict=True):
        events = views[0]
        cards = [
            max(column, key=lambda card: card != "??")
            for column in zip(*map(dealing.order, views), strict=True)
        ]
        results = [event for event in events if event.type == "settled"]
        view = arena.reset(
            stacks=[result.chips - result.net for result in results],
            bets=[bet for _, bet in sorted((e.seat, e.bet) for e in events if e.type == "readied")],
            button=next((event.button for event in events if hasattr(event, "button")), None),
            cards=cards,
        )
        for live, move in asked.get(results[0].round, ()):
            assert live == view
            view = arena.step(*move)
        assert arena.nets == tuple(result.net for result in results)
    assert asked


BOT = """
moves = bets = 0

def bet(view):
    global bets
    bets += 1
    return 1 if bets == 1 else view.min_to + 5

def see(event):
    if event.type == "readied":
        print("saw a bet of", event.bet)

def act(view):
    global moves
    moves += 1
    if moves == 1:
        return {}["pot"]
    return "fly" if moves == 2 else view.actions[0]
"""


def test_felt_bot_plays_a_file_and_outlives_its_faults(room, tmp_path):
    (tmp_path / "mine.py").write_text(BOT)
    command = [*FELT, "bot", "--strategy", "./mine.py", "--rules", "stacked", "--rounds", 3, "--pace", 0]
    done = subprocess.run(
        list(map(str, [*command, *room.address])), cwd=tmp_path, capture_output=True, text=True, timeout=90
    )
    assert done.returncode == 0, done.stderr
    assert [line[-2:] for line in done.stdout.splitlines() if "saw a bet" in line] == ["10", "15", "15"]
    assert "mine.py was refused: Bet from 10 to 500 chips. It will bet 10 instead." in done.stderr
    assert "mine.py, line 17: KeyError: 'pot'. It will stand instead." in done.stderr
    assert "You cannot 'fly' now" in done.stderr and done.stderr.count("Traceback") == 1
