"""`felt play` and `felt watch` as lines in and lines out."""

from functools import partial

from felt.base.errors import FeltError
from felt.client.keyring import Keyring
from felt_terminal.arrival import Query, SeatRequest, Venue
from felt_terminal.commentary import Commentary, greet, reporting_outages
from felt_terminal.keyboard import Keyboard
from felt_terminal.plain_seat import PlainSeat
from felt_terminal.screen import Screen
from felt_terminal.sitting import Sitting


async def play(venue: Venue, request: SeatRequest, keyring: Keyring, screen: Screen) -> None:
    keyboard = Keyboard()
    venue.interactive = keyboard.interactive
    async with venue.sit(request, keyring, partial(_ask, screen, keyboard)) as player:
        sitting = Sitting(player, request, keyring)
        person = PlainSeat(sitting, screen, keyboard, venue)
        greet(player, screen)
        try:
            if request.own:
                await person.announce_own_table()
            async with reporting_outages(player, screen):
                await (person.play_demo() if request.demo else person.play())
        finally:
            screen.say()
            await sitting.leave(screen.say)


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
        async for event in player:
            commentary.tell(event, player.verdicts_at(event))


async def _ask(screen: Screen, keyboard: Keyboard, query: Query) -> str:
    screen.say(f"{query.question} (Enter for {query.default})" if query.default else query.question)
    while (typed := await keyboard.line()) is not None:
        try:
            return query.clean(typed or query.default or "")
        except ValueError as error:
            screen.say(f"Not that one: {error}. Try again.")
    raise FeltError(f"No answer was given; give one with {query.flag}.")
