"""`felt play` and `felt watch` as lines in and lines out."""

import asyncio
from functools import partial

from felt.base.errors import FeltError
from felt.client.keyring import Keyring
from felt.client.player import session_of
from felt.engine.tournament.standings import Standings
from felt_terminal.arrival import Query, SeatRequest, Venue
from felt_terminal.commentary import Commentary, greet, reporting_outages
from felt_terminal.invited_bots import InvitedBots
from felt_terminal.keyboard import Keyboard
from felt_terminal.plain_seat import PlainSeat
from felt_terminal.screen import Screen
from felt_terminal.sitting import Sitting
from felt_terminal.standings import print_standings
from felt_terminal.standings_watch import StandingsWatch


async def play(venue: Venue, request: SeatRequest, keyring: Keyring, screen: Screen) -> None:
    keyboard = Keyboard()
    venue.interactive, venue.say = keyboard.interactive, screen.say
    async with InvitedBots(keyring, request.pace) as bots:
        while True:
            async with venue.sit(request, keyring, partial(_ask, screen, keyboard)) as player:
                sitting = Sitting(player, request, keyring, bots)
                await _stay(sitting, screen, keyboard, venue)
            if not (sitting.may_enter_again and await _enters_again(sitting, screen, keyboard)):
                return
            request = sitting.entering_again()


async def _stay(sitting: Sitting, screen: Screen, keyboard: Keyboard, venue: Venue) -> None:
    person = PlainSeat(sitting, screen, keyboard, venue)
    greet(sitting.player, screen)
    try:
        if sitting.request.own:
            await person.announce_own_table()
        async with reporting_outages(sitting.player, screen), person.telling_standings():
            await (person.play_demo() if sitting.request.demo else person.play())
    finally:
        screen.say()
        await sitting.leave(screen.say)


async def _enters_again(sitting: Sitting, screen: Screen, keyboard: Keyboard) -> bool:
    """A piped line was meant as a move, so only a person is asked."""
    entry, _ = sitting.player.rules.buy_in_limits()
    if sitting.request.demo or not keyboard.interactive:
        screen.say(f"To enter again, for {entry:,} chips: felt play --table {sitting.player.tournament}")
        return False
    while True:
        screen.say(f"Enter again, for {entry:,} chips? Type y or n.")
        if (typed := await keyboard.line()) is None or typed.lower() in ("n", "no", "q", "quit"):
            return False
        if typed.lower() in ("y", "yes"):
            return True


async def spectate(venue: Venue, table: str, screen: Screen, *, mute: bool = False) -> None:
    keyboard = Keyboard()
    venue.interactive = keyboard.interactive
    async with (
        venue.watch(table, partial(_ask, screen, keyboard)) as player,
        reporting_outages(player, screen),
    ):
        greet(player, screen)
        commentary = Commentary(screen, player.rules.game)
        commentary.muting.everyone = mute
        watch, over = StandingsWatch(player), asyncio.Event()

        def fetched(standings: Standings) -> None:
            over.set() if watch.is_over else commentary.tell_standings(standings)

        async def leave_when_over() -> None:
            await over.wait()
            await session_of(player).depart()

        leaving = asyncio.create_task(leave_when_over())
        try:
            async with watch.kept_fresh(fetched):
                async for event in player:
                    watch.see(event)
                    commentary.tell_live(event, player)
        finally:
            leaving.cancel()
        if watch.latest:
            print_standings(screen, watch.latest)


async def _ask(screen: Screen, keyboard: Keyboard, query: Query) -> str:
    screen.say(f"{query.question} (Enter for {query.default})" if query.default else query.question)
    while (typed := await keyboard.line()) is not None:
        try:
            return query.clean(typed or query.default or "")
        except ValueError as error:
            screen.say(f"Not that one: {error}. Try again.")
    raise FeltError(f"No answer was given; give one with {query.flag}.")
