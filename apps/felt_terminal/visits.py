"""`felt play` and `felt watch` as lines in and lines out, and how any visit ends."""

from functools import partial

from felt.base.errors import FeltError
from felt.client import Player
from felt.client.autoplay import Autoplay
from felt.client.keyring import Keyring
from felt.presentation.proofs import Proofs
from felt_terminal.arrival import Query, Venue, Wishes
from felt_terminal.commentary import Commentary, greet, reporting_outages, why_unseated
from felt_terminal.keyboard import Keyboard
from felt_terminal.screen import Screen
from felt_terminal.seat import Manner, Seat


async def play(venue: Venue, wishes: Wishes, keyring: Keyring, screen: Screen, manner: Manner) -> None:
    keyboard = Keyboard()
    venue.interactive = keyboard.interactive
    async with venue.sit(wishes, keyring, partial(_ask, screen, keyboard)) as player:
        commentary = Commentary(screen, player.rules.game, player.name)
        greet(player, screen)
        try:
            async with reporting_outages(player, screen):
                if wishes.demo:
                    autoplay = Autoplay(
                        manner.pace,
                        rounds=wishes.rounds,
                        see=lambda event: commentary.tell(event, player.verdicts_at(event)),
                        say=screen.say,
                    )
                    await autoplay.play(player)
                else:
                    await Seat(player, screen, keyboard, commentary, manner, keyring, venue).play()
        finally:
            screen.say()
            for line in await take_leave(player, commentary.proofs, commentary.last_round_played):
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


async def take_leave(player: Player, proofs: Proofs, last_round_played: int | None) -> list[str]:
    """Give up the seat. Returns the farewell."""
    await player._depart()
    news = proofs.take(player.verdicts.values())  # the last to leave a table retires its shoe
    alarm = [f"!!! WARNING: {proofs.alarm}"] * bool(proofs.alarm)
    if player._connection.failure and not player._has_left:
        return alarm  # the error says what became of the seat
    view, lines = player._connection.view, [why_unseated(player) or _farewell(player)]
    if number := view.round if view.dealt and view.ready else last_round_played:
        lines.append(
            f"The host can see your last round again: felt replay --table {player.table} --round {number}"
        )
    return [*lines, *(alarm or news)]


def _farewell(player: Player) -> str:
    view = player._connection.view
    if not (player._has_left or view.leaving):
        return "You could not give up your seat from here. Your chips are safe: play again to get them back."
    playing = player._in_a_round
    if playing and player.rules.tournament_pause():
        return (
            "You have left. While others play on, your stack is blinded away; play again in time to take "
            "it back. If all leave, it goes back to the bank."
        )
    if playing:
        return (
            "You have left. You make no more moves, and your chips go back to the bank when the round ends."
        )
    return f"You have left, and your {player.chips:,} chips are back in the bank."
