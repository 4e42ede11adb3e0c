"""A cash game in both terminals and by the house bots, at a real room."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from textual.events import Paste

from felt.client import join, read_link, watch
from felt.client.autoplay import Autoplay
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
from felt.engine.interface.events import Moved
from felt_house import Room
from felt_terminal.arrival import OwnTableWish, SeatRequest, Venue
from felt_terminal.fullscreen.navigation import Navigation
from support.piloting import piloting
from support.rooms import FELT, Up, felt, running
from support.typing_in import PIPES, read_until

HERE = "127.0.0.1"
SETTINGS = """
default_rules = "cash"

[rules.cash]
pause_seconds = 0.3

[rules.omaha]
pause_seconds = 0.3

[rules.slow]
base = "cash"
pause_seconds = 60

[rules.quick]
base = "cash"
pause_seconds = 0.02

[rules.hasty]
base = "cash"
pause_seconds = 0.02
turn_seconds = 0.2
timeouts_to_sit_out = 1

[rules.stacked]
shuffle = "none"

[rules.short]
base = "cash"
pause_seconds = 0.02
min_buy_in = 10
max_buy_in = 10
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("room"), "embedded", settings=SETTINGS) as up:
        yield up


def playing(room, **wishes):
    return piloting(Navigation(Venue(HERE, room.port), Keyring(), SeatRequest(**wishes)).play)


def seated(room, name, **wishes):
    return join(name, host=HERE, port=room.port, **wishes)


async def hears(player, kind, **fields):
    """Take events up to the next such one."""
    async with asyncio.timeout(30):
        async for event in player:
            if event.type == kind and all(getattr(event, name) == value for name, value in fields.items()):
                return event
    raise AssertionError(f"{player.name} never heard {kind}")


@asynccontextmanager
async def meanwhile(work):
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()


def calling(player):
    """Meanwhile, the player checks and calls."""

    async def play():
        async for _ in player:
            if turn := player.turn:
                await player.move("check" if "check" in turn.actions else "call")

    return meanwhile(play())


def paste(person, text):
    person.program.post_message(Paste(text))


async def command(person, line):
    await person.press("/")
    paste(person, line)
    await person.press("enter")


async def test_a_line_of_chat_makes_no_move_and_a_turn_that_comes_meanwhile_is_shown(room):
    async with seated(room, "Al", rules="cash", own={}) as rival:
        await rival.pause()
        async with playing(room, name="Bo", table=rival.table, buy_in=300) as person, calling(rival):
            await person.sees("The table is paused by its opener", "Tab Talk")
            await person.press("tab", *"As ")
            await rival.resume()
            await person.sees("YOUR TURN", "Say: As")
            await person.press(*"Fql", "enter", *"fc", "tab")
            await person.sees("[chat] Bo: As Fql", "Your turn", "More time (60 s)")
            assert not any(isinstance(event, Moved) and event.seat == 1 for event in rival.events)
            await person.press("w", "m")
            await person.sees("More time (30 s)", "adds 700", "0:5")
            await person.press("i", "tab")
            await person.sees("Say: fc", "sits out next")


async def test_chat_stays_text_and_is_muted_by_name(room):
    async with (
        seated(room, "Cy", rules="slow", new_table=True) as rival,
        playing(room, name="Di", table=rival.table) as person,
    ):
        await rival.say("[bold]Kd[/] " + "x " * 27 + "Di wins 900.")
        await person.sees("[chat] Cy: [bold]Kd[/] x", "[chat] Di wins 900.", "Deal in")
        await command(person, "mute cy")
        await person.sees("Cy is muted")
        assert "[chat]" not in person.screen
        await command(person, "mute Zed")
        await person.sees("There is no player 'Zed'")
        await command(person, "unmute")
        await person.sees("[chat] Cy:")
        await person.press("/")
        await person.sees("/sit out", "/buy [N]")
        assert "/remove" not in person.screen


async def test_a_private_table_is_opened_from_the_lobby_and_run_by_its_opener(room):
    async with playing(room, name="Ed") as person:
        await person.sees("cash-1", "Own table")
        assert person.screen.index("cash-1") < person.screen.index("holdem-1")
        await person.press("o")
        await person.sees("A table of your own", "5/10", "200-1000")
        await person.press(*"4/2", "enter")
        await person.sees("Blinds: the smaller number comes first.")
        await person.press("ctrl+u", *"1/2", "up", "y", "enter")
        await person.sees("Friends join by", "Waiting for more players")
        link = read_link(re.search(r"http[^#]+", person.screen)[0])
        await person.press("z")
        await person.sees("Resume")
        async with seated(room, "Flo", table=link.table) as guest:
            assert guest.private and guest.rules.big_blind == 2
            await command(person, "blinds 2/4")
            await hears(guest, "blinds_set", big_blind=4)
            await command(person, "remove flo")
            await person.sees("Flo is removed by Ed")
        await person.press("z", "b")
        await person.sees(" bot", "Pot ")


async def test_one_who_is_removed_by_the_opener_does_not_blame_the_host(room):
    async with (
        seated(room, "Gus", rules="slow", own={}) as opener,
        playing(room, name="Hal", table=opener.table) as person,
    ):
        await person.sees("Hal takes seat")
        await opener.remove("Hal")
        await person.sees("The player who opened this table has removed you")
    assert "opened this table" in person.program.farewell[0]


async def test_nine_at_omaha_fit_the_screen_and_a_raise_stops_at_the_pot(room):
    wish = OwnTableWish({"clock": "60"})
    async with playing(room, name="Ivy", rules="omaha", own=wish) as person, AsyncExitStack() as stack:
        await person.sees("Friends join by")
        await person.press("z")
        await person.sees("Resume")
        for number in range(8):
            rival = seated(
                room, f"A long player name {number}", table=re.search(r"omaha-\w+", person.screen)[0]
            )
            await stack.enter_async_context(calling(await stack.enter_async_context(rival)))
        await person.press("z")
        await person.sees("Your turn", "Pot…", "q Quit")
        assert "All-in" not in person.screen
        assert person.screen.count("░░ ░░ ░░ ░░") == 8
        assert re.search(r"You( +\w+[♠♥♦♣]){4}", person.screen)
        pot = int(re.search(r"Pot (\d+)", person.screen)[1])
        call = int(match[1]) if (match := re.search(r"Call (\d+)", person.screen)) else 0
        await person.press("p", "enter")
        await person.sees(f"Pot {9 * (10 + pot + call)}")


async def test_one_who_must_wait_for_a_seat_is_told_why_in_both_terminals(room):
    why = "you can sit again when this round ends. Waiting."
    async with seated(room, "Wes", rules="stacked") as slow:
        async with seated(room, "Xan", table=slow.table) as leaver:
            await hears(leaver, "joined", name="Xan")
            for player in slow, leaver:
                await player.ready()
            await hears(leaver, "turn", seat=slow.seat)
        for command in "play", "bot":
            with running([*FELT, command, "--name", "Xan", *room.address], **PIPES) as plain:
                await asyncio.to_thread(read_until, plain, why)
        async with playing(room, name="Xan", rules="slow") as person:
            await person.sees("You are leaving", "Waiting.")
            await slow.leave()
            await person.sees("Xan takes seat")


async def test_a_buy_in_that_would_be_ratholing_is_asked_for_again(room):
    flags = ["--name", "Jo", "--rules", "slow", *room.address]
    felt("play", *flags, "--buy-in", 800)
    refused = felt("play", *flags, "--buy-in", 200, status=1).stderr
    assert "800" in refused and "Give another --buy-in, or leave it out" in refused
    async with playing(room, name="Jo", rules="slow", buy_in=200) as person:
        await person.sees("You left this game with 800 chips", "How many chips")
        await person.press(*"900", "enter")
        await person.sees("with 900 chips")


def test_flags_open_a_private_table_whose_link_a_friend_plays_and_watches(room):
    flags = ["--blinds", "1/2", "--buy-ins", "40-200", "--seats", 3, "--clock", 45, "--private"]
    with running([*FELT, "play", "--name", "Kit", *flags, *room.address], **PIPES) as opener:
        assert "blinds 1/2, buy in 40 to 200" in read_until(opener, "Kit, you are in seat 0")
        link = read_until(opener, "http://").strip()
        opener.stdin.write("pause\nhelp\n")
        read_until(opener, "remove NAME")
        with running([*FELT, "watch", link], **PIPES) as spectator:
            read_until(spectator, "You are watching")
            typed = "say  I FOLD, As If\nSit out\npause\nsay\nq\n"
            said = felt("play", link, "--name", "Lu", input=typed).stdout
            assert read_until(spectator, "[chat]") == "[chat] Lu: I FOLD, As If\n"
    for words in (
        "Type sit in to play again",
        "Only Kit, who opened this table",
        "Type say TEXT",
        "You have left",
    ):
        assert words in said


def test_a_flag_that_will_not_do_is_named_and_opens_nothing(room):
    said = felt("play", "--name", "Mo", "--seats", 12, *room.address, status=2).stderr
    assert "Seats: give from 2 to 9." in said


async def bots(room, rules, names, **wishes):
    """The events of a table at which they have played until they left."""
    log = []
    async with AsyncExitStack() as stack:
        players = [
            await stack.enter_async_context(seated(room, name, rules=rules, bot=True)) for name in names
        ]
        autoplays = [Autoplay(0, see=log.append, **wishes), *(Autoplay(0, **wishes) for _ in names[1:])]
        async with asyncio.timeout(60):
            await asyncio.gather(
                *(each.play(player) for each, player in zip(autoplays, players, strict=True))
            )
    return log


@pytest.mark.parametrize("rules", ["quick", "omaha"])
async def test_bots_play_exactly_their_rounds_and_leave(room, rules):
    log = await bots(room, rules, [f"{rules} 1", f"{rules} 2"], rounds=3)
    assert sum(event.type == "dealt" for event in log) == 3 and log[-1].type == "left"


async def test_a_bot_that_is_broke_buys_in_again(room):
    async with (
        seated(room, "Ned", rules="short") as bot,
        seated(room, "Oz", table=bot.table) as rival,
        watch(bot.table, host=HERE, port=room.port) as spectator,
        meanwhile(Autoplay(0).play(bot)),
        meanwhile(Autoplay(0).play(rival)),
    ):
        await hears(spectator, "bought", amount=10, chips=10)
        await hears(spectator, "dealt")


async def test_a_bot_that_was_sat_out_sits_back_in(room):
    async with (
        seated(room, "Pam", rules="hasty") as bot,
        seated(room, "Quin", table=bot.table) as rival,
        meanwhile(Autoplay(0).play(rival)),
    ):
        await hears(bot, "sat_out", seat=bot.seat, timed_out=True)
        log = []
        async with asyncio.timeout(30):
            await Autoplay(0, rounds=3, see=log.append).play(bot)
    assert any(event.type == "sat_in" for event in log)


async def test_the_rooms_own_bots_play_its_cash_game_and_make_room_for_a_person():
    rules = {"cash": {"seats": 2, "pause_seconds": 0.05}}
    async with Room(broker="embedded", default_rules="cash", rules=rules, bots=2, pace=0) as own:
        async with own.watch("cash-1") as spectator:
            await hears(spectator, "awarded")
        async with own.join("Rae", table="cash-1") as person, asyncio.timeout(60):
            log = []
            await Autoplay(0, rounds=1, see=log.append).play(person)
    assert any(event.type == "settled" and event.name == "Rae" for event in log)


async def test_after_a_bot_is_removed_from_a_table_another_can_be_invited(room, tmp_path):
    names = []
    async with seated(room, "Sam", rules="slow", private=True) as opener:
        for _ in range(2):
            bot = HouseBot(Autoplay(0), Keyring(tmp_path), HERE, room.port, table=opener.table)
            visit = asyncio.create_task(bot.run(once=True))
            names.append((await hears(opener, "joined", bot=True)).name)
            await opener.remove(names[-1])
            await asyncio.wait_for(visit, 30)
    assert len(set(names)) == 2
