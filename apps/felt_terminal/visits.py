"""`felt play` and `felt watch` as lines in and lines out, and how any visit ends."""

from functools import partial

from felt.base.errors import FeltError
from felt.client import Player
from felt.client.keyring import Keyring
from felt.client.player import session_of
from felt.presentation.notices import farewell
from felt.presentation.seat import SeatController
from felt_terminal.arrival import Query, SeatRequest, Venue
from felt_terminal.commentary import Commentary, greet, reporting_outages
from felt_terminal.keyboard import Keyboard
from felt_terminal.plain_seat import PlainSeat, Preferences
from felt_terminal.screen import Screen


async def play(
    venue: Venue, request: SeatRequest, keyring: Keyring, screen: Screen, preferences: Preferences
) -> None:
    keyboard = Keyboard()
    venue.interactive = keyboard.interactive
    async with venue.sit(request, keyring, partial(_ask, screen, keyboard)) as player:
        seat = SeatController(player, confirm_folds=preferences.confirm_folds)
        person = PlainSeat(player, seat, screen, keyboard, preferences.pace, keyring, venue)
        greet(player, screen)
        try:
            async with reporting_outages(player, screen):
                await (person.play_demo(request.rounds) if request.demo else person.play())
        finally:
            screen.say()
            for line in await take_leave(player, seat):
                screen.say(line)


async def spectate(venue: Venue, table: str, screen: Screen) -> None:
    keyboard = Keyboard()
    venue.interactive = keyboard.interactive
    async with (
        venue.watch(table, partial(_ask, screen, keyboard)) as player,
        reporting_outages(player, screen),
    ):
        greet(player, screen)
        commentary = Commentary(screen, player.rules.game)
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


async def take_leave(player: Player, seat: SeatController) -> list[str]:
    """Give up the seat. Returns the farewell."""
    session, proofs = session_of(player), seat.painter.proofs
    await session.depart()
    news = proofs.take(player.verdicts.values())  # the last to leave a table retires its shoe
    alarm = [f"!!! WARNING: {proofs.alarm}"] if proofs.alarm else []
    if session.connection.failure and not session.has_left:
        return alarm  # the error says what became of the seat
    view = session.connection.view
    lines = [farewell(view, session.welcome, has_left=session.has_left, in_a_round=session.in_a_round)]
    if last := view if view.dealt and view.ready else seat.last_result:
        replay = f"felt replay --table {player.table} --round {last.round}"
        lines.append(f"The host can see your last round again: {replay}")
    return [*lines, *(alarm or news)]
