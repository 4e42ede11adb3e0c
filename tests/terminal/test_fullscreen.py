"""Textual's pilot at a real room, on 80 by 24."""

import asyncio
from contextlib import nullcontext, suppress

import pytest

from felt.client import join
from felt.client.keyring import Keyring
from felt_terminal.arrival import SeatRequest, Venue
from felt_terminal.fullscreen.navigation import Navigation, watch_table
from felt_terminal.fullscreen.program import Program
from support.piloting import piloting
from support.rooms import SETTINGS, Up
from support.tampering import lying_room

HERE = "127.0.0.1"
MORE_RULES = """
[rules.freezeout]
pause_seconds = 60

[rules.proven]
seats = 1
penetration = 0
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    settings = f'default_rules = "stacked"\n{SETTINGS}{MORE_RULES}'
    with Up(tmp_path_factory.mktemp("room"), "embedded", settings=settings) as up:
        yield up


def playing(room, keys=None, **wishes):
    return piloting(Navigation(Venue(HERE, room.port), Keyring(keys), SeatRequest(**wishes)).play)


def seated(room, name, **wishes):
    return join(name, host=HERE, port=room.port, **wishes)


async def turn_of(player):
    async for _ in player:
        if player.turn:
            return player.turn
    raise AssertionError(f"{player.name} never had a turn")


async def test_the_lobby_shows_the_stakes_whole_and_names_the_games_where_there_is_room(room, tmp_path):
    async with playing(room, tmp_path) as person:
        await person.sees("buy in 200-1,000", "buy in 1,000-20,000", "Blackjack. ")
        assert "Game" not in person.screen
        await person.resize(120, 24)
        await person.sees("Game", "Pot-limit Omaha", "buy in 1,000-20,000")


async def test_a_newcomer_plays_blackjack_from_the_lobby_to_a_result(room, tmp_path):
    async with playing(room, tmp_path) as person:
        await person.sees("stacked-1", "holdem-1", "The cards are predictable.")
        await person.press("enter")
        await person.sees("Your name?")
        await person.press(">", "enter")
        await person.sees("Not that one")
        await person.press("backspace", *"Ann", "enter")
        await person.sees("Bet 10")
        await person.press("5", "enter")
        await person.sees("Bet 10 at least")
        await person.press(*"25", "enter")
        await person.sees("A♠ 3♠ soft 14", "Hit", "Stand", "0:")
        assert "Split" not in person.screen
        await person.press("p", "?")
        await person.sees("Hit: +0.022 against")
        await person.press("h")
        await person.sees("soft 19", "Stand")
        await person.press("s")
        await person.sees("Ann pushes with A♠ 3♠ 5♠", "Round 2", "Bet 25")
        await person.press("l")
        await person.sees("New table")
    assert person.program.farewell[0] == "You have left, and your 1,000 chips are back in the bank."
    assert Keyring(tmp_path).usual_name() == "Ann"


async def test_holdem_is_raised_by_the_pot_and_a_free_fold_is_confirmed(room):
    async with playing(room, name="Bea", rules="holdem") as person:
        await person.sees("Ready?")
        async with seated(room, "Cy", rules="holdem") as rival:
            await rival.ready()
            await person.press("enter")
            await person.sees("Pot 15", "has the button")
            rival_has_the_button = "Cy has the button" in person.screen
            if rival_has_the_button:
                await turn_of(rival)
                await rival.move("call")
            await person.sees("Your turn", "Raise")
            await person.press("r", "p")
            await person.sees("Raise to 30")
            await person.press("enter")
            assert (await turn_of(rival)).to_call == 20
            await rival.move("call")
            await person.sees("Pot 60")
            if not rival_has_the_button:
                await turn_of(rival)
                await rival.move("check")
            await person.sees("Your turn", "Check")
            await person.press("f")
            await person.sees("Checking is free. Really fold?")
            await person.press("y")
            await person.sees("Last -30", "+30", "Ready?")


async def test_a_freezeouts_opener_starts_it_and_a_queued_fold_is_made_in_turn(room):
    async with playing(room, name="Di", rules="freezeout", players=5) as person:
        await person.sees("Ready?")
        async with seated(room, "Ed", rules="freezeout") as rival:
            await rival.ready()
            await person.sees("Start with these 2")
            await person.press("s")
            await person.sees("Pot 15", "has the button")
            if "Di has the button" in person.screen:
                await person.sees("Call 5")
                await person.press("c")
            await person.sees("Check or fold in turn")
            await person.press("f")
            await person.sees("and else fold")
            await turn_of(rival)
            await rival.move("raise", 50)
            await person.sees("Last -10", "Deal in")


async def test_a_duel_is_played_with_an_invited_bot_and_names_stay_text(room):
    name = "[bold]As[/] :x:"
    async with playing(room, name=name, rules="duel") as person:
        await person.sees(f"{name} takes seat 0", "Ready?")
        await person.press("enter")
        await person.sees("Waiting for more players")
        await person.press("o", "o", "b")
        await person.sees(" bot")
        while "Round 2" not in person.screen:
            await person.press("s")
        await person.sees("score", "Ready?")
        assert any(line.startswith(f"   {name}") for line in person.screen.splitlines())
        assert "A♠[/]" not in person.screen


async def test_a_name_that_is_in_use_or_is_anothers_is_asked_for_again(room, tmp_path):
    async with seated(room, "Flo", rules="solo", key="somebody else's key"):
        with Keyring(tmp_path).claim("Gus"):
            async with playing(room, tmp_path, name="Gus", rules="solo") as person:
                await person.sees("Gus is playing on this machine already")
                await person.press(*"Flo", "enter")
                await person.sees("Flo", "another key")
                await person.press(*"Hal", "enter")
                await person.sees("Hal takes seat 0")


async def test_the_demo_ends_by_itself_after_its_rounds(room):
    async with playing(room, name="Ivy", demo=True, rounds=2) as person:
        await asyncio.wait_for(person.program._flow_task, 30)
    assert "You have left" in person.program.farewell[0]
    assert "felt replay --table stacked-" in person.program.farewell[1]


async def test_the_cards_of_one_who_has_left_stay_until_the_next_deal(room):
    async with seated(room, "Kit", rules="stacked") as player:
        venue = Venue(HERE, room.port)
        async with piloting(lambda program: watch_table(program, venue, player.table)) as person:
            await person.sees("Kit takes seat 0")
            await player.ready()
            await player.leave()
            await person.sees("A♠ 3♠ soft 14", "· Left", "1 free seat")


async def test_a_spectator_sees_the_table_and_has_no_controls(room):
    async with seated(room, "Jo", rules="stacked") as player:
        await player.ready()
        async with piloting(
            lambda program: watch_table(program, Venue(HERE, room.port), player.table)
        ) as person:
            await person.sees("Watching", "Jo to move", "A♠ 3♠", "q Quit")
            assert "Stand" not in person.screen


@pytest.mark.parametrize("honest", [True, False])
async def test_a_proven_round_gets_its_mark_and_a_failed_one_a_lasting_warning(room, honest):
    with nullcontext(room.port) if honest else lying_room(room.port) as port:
        wishes = SeatRequest(f"Lu {honest}", "proven", demo=True, pace=0.1)
        navigation = Navigation(Venue(HERE, port, encrypt=honest), Keyring(), wishes)
        async with piloting(navigation.play) as person:
            await person.sees(*(["✓", "with your seed"] if honest else ["FAILED the shuffle check"]))
    assert any("WARNING" in line for line in person.program.farewell) is not honest


async def test_quitting_is_not_lost_at_the_moment_that_a_timeout_cancels_the_flow():
    async def flow(program):
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(0):
                    await asyncio.sleep(1)

    (program := Program(flow)).on_mount()
    while not program._flow_task.cancelling():
        await asyncio.sleep(0)
    async with asyncio.timeout(10):
        await program.cancel_flow()
    assert program._flow_task.cancelled()
