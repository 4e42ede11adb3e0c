"""A tournament in both terminals, and from the host's command line, at a real room."""

import asyncio
import json
import re
from contextlib import AsyncExitStack

import pytest

from felt.client import join
from felt.client.keyring import Keyring
from felt_terminal.arrival import OwnTableWish, SeatRequest, Venue
from felt_terminal.fullscreen.navigation import Navigation
from support.piloting import piloting
from support.rooms import FELT, Up, felt, running
from support.typing_in import PIPES, read_until

HERE = "127.0.0.1"
SETTINGS = """
offer = ["trio", "tournament"]

[rules.tournament]
pause_seconds = 0.05

[rules.trio]
base = "tournament"
players = 4
seats = 3
stack = 1000
payouts = [100]
levels = [[1, 2], [2, 4]]
level_minutes = 60
late_entry_level = 1
pause_seconds = 0.05
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("room"), "embedded", settings=SETTINGS) as up:
        yield up


def playing(room, **wishes):
    return piloting(Navigation(Venue(HERE, room.port), Keyring(), SeatRequest(**wishes)).play)


def seated(room, name, **wishes):
    return join(name, host=HERE, port=room.port, **wishes)


def admin(room, *words, status=0):
    done = felt("admin", *words, "--data", room.data, status=status)
    return done.stdout + done.stderr


async def test_the_opener_starts_steps_away_and_calls_it_off_in_the_full_screen(room):
    wish = OwnTableWish({"entry": "50", "stack": "700", "players": "5"})
    async with playing(room, name="ann", rules="tournament", own=wish) as person, AsyncExitStack() as stack:
        await person.sees("1 of 5 have entered", "pool 50", "or for you to start it")
        name = re.search(r"tournament-t\d+", person.screen)[0]
        await stack.enter_async_context(seated(room, "bob", table=name))
        await person.sees("bob enters for 50", "Start with these 2")
        await person.press("t")
        await person.sees("it starts with 5 players", "bob", "700")
        await person.press("escape", "z")
        await person.sees("paused")
        await person.press("s", "i")
        await person.sees("You are away", "Level 1", "2 of 2 left")
        await person.press("i")
        await person.sees("Step away")
        await person.press(*"/call off", "enter")
        await person.sees("Type call off chips")
        await person.press(*"/call off equal", "enter")
        await person.sees("The tournament is called off. Your share, 50 chips")
        await person.press("l")
        await person.sees("t Standings")
        await person.press("t")
        await person.sees("called off: those still in share the pool equally")


async def test_a_move_is_followed_and_one_who_is_out_enters_again_and_wins(room):
    async def shove_until_one_is_out(people):
        while True:
            for person in people:
                if "You are out, 3rd" in (screen := person.screen):
                    return person
                if "Your turn" in screen:
                    await person.press(*(("a", "enter") if "All-in…" in screen else "c"))
            await asyncio.sleep(0.02)

    async def fold(player):
        async for _ in player:
            if turn := player.turn:
                await player.move("fold" if "fold" in turn.actions else "check")

    async with playing(room, name="eve", rules="trio") as eve:
        await eve.sees("1 of 4 have entered")
        async with playing(room, name="flo", rules="trio") as flo:
            await flo.sees("2 of 4 have entered")
            (moved,) = [person for person in (eve, flo) if "trio-1 · table 2" in person.screen]
            await asyncio.to_thread(admin, room, "start", "trio-1")
            await moved.sees("trio-1 · table 1", "You have been moved to table 1.", "eve", "flo")
            async with seated(room, "gus", rules="trio") as gus, asyncio.timeout(60):
                folding = asyncio.create_task(fold(gus))
                loser = await shove_until_one_is_out([eve, flo])
                await loser.sees("Enter again for 100", "Watch the rest")
                await loser.press("r")
                await loser.sees("3 of 3 left", "Step away")
                for name in "gus", "flo" if loser is eve else "eve":
                    await asyncio.to_thread(admin, room, "kick", name)
                while "You win" not in loser.screen:
                    await loser.press("c")
                await loser.sees("You win the tournament, and 400 chips!")
                await folding
    assert loser.program.farewell == ["You win the tournament, and 400 chips!"]


def test_the_host_starts_pauses_and_calls_off_and_plain_lines_tell_it(room):
    assert "No tournament is waiting to start" in admin(room, "start", status=1)

    def person(name):
        flags = "--name", name, "--rules", "tournament", "--players", 14
        return running([*FELT, "play", "--plain", *flags, *room.address], **PIPES)

    watching = running([*FELT, "watch", "--plain", "tournament-1", *room.address], **PIPES)
    with person("cy") as cy, watching as spectator:
        read_until(spectator, "Standings: 1 of 14 have entered")
        read_until(cy, "Standings: 1 of 14 have entered")
        assert "it takes two" in admin(room, "start", status=1)
        with person("di") as di:
            read_until(cy, "Standings: 2 of 14 have entered")
            assert "and for its clock" in admin(room, "pause", "--table", "tournament-1")
            assert "tournament-1 has begun, with 2 players and a pool of 200" in admin(room, "start")
            assert "has begun already" in admin(room, "start", "tournament-1", status=1)
            assert "The prize pool of tournament-1 holds 200." in room.look("accounts")
            print("standings", file=cy.stdin, flush=True)
            read_until(cy, "2 left of 2, at 1 table")
            assert "say what becomes of its pool" in admin(room, "call-off", status=2)
            assert "every entry is refunded" in admin(room, "call-off", "--divide", "refund")
            for each in cy, di:
                read_until(each, "The tournament is called off. Your 100 chips are refunded")
                assert each.wait(30) == 0
        read_until(spectator, "called off: every entry is refunded")
        assert spectator.wait(30) == 0
    ledger = [json.loads(line)["type"] for line in room.look("tail", "ledger", "--json").splitlines()]
    for entry, order in ("started", "start"), ("called_off", "call-off"):
        assert f"The host ordered: {order}." in room.look("trace", "--entry", ledger.index(entry) + 1)
    assert "tournament-1 is over" in admin(room, "call-off", "tournament-1", status=1)
    assert "called off: every entry is refunded" in felt("watch", "tournament-1", *room.address).stdout
    assert room.accounts()["cy"] == (1000, 0)
    assert json.loads(room.look("tournaments", "tournament-1", "--json"))[0]["called_off"] == "refund"
