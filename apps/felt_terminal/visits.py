"""`felt play` and `felt watch`, from choosing a name to saying goodbye."""

import getpass
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress

from felt.client import Player, RefusedError
from felt.client.autoplay import Autoplay
from felt.client.keyring import Keyring
from felt.errors import Code, FeltError
from felt.names import clean_name
from felt_terminal.commentary import Commentary, greet, reporting_outages
from felt_terminal.keyboard import Keyboard
from felt_terminal.screen import Screen
from felt_terminal.seat import Manner, Seat

FIND_SECONDS = 5

SitDown = Callable[[str, str], AbstractAsyncContextManager[Player]]  # by name and key
AskName = Callable[[str, str | None], Awaitable[str]]  # by question and default


async def play(
    sit_down: SitDown, name: str | None, keyring: Keyring, screen: Screen, manner: Autoplay | Manner
) -> None:
    keyboard = Keyboard()
    await under_a_name(
        sit_down,
        lambda player: _stay(player, screen, keyboard, manner, keyring),
        name,
        keyring,
        lambda question, default: _ask_name(question, default, screen, keyboard),
        interactive=keyboard.interactive,
    )


async def under_a_name(
    sit_down: SitDown,
    stay: Callable[[Player], Awaitable[None]],
    name: str | None,
    keyring: Keyring,
    ask: AskName,
    *,
    interactive: bool = True,
) -> None:
    """Sit down and `stay`, asking for a name until there is one that this machine and the room allow."""
    first_time = keyring.usual_name() is None
    name = name or keyring.usual_name()
    if name is None:
        name = await ask("Your name?", _login_name()) if interactive else _login_name()
    while True:
        while not (claim := keyring.claim(name)):
            name = await ask(f"{name} is playing on this machine already. Another name?", None)
        try:
            async with sit_down(name, keyring.key(name)) as player:
                if first_time:
                    keyring.set_usual_name(name)
                await stay(player)
            return
        except RefusedError as refusal:
            if refusal.code != Code.BAD_KEY or not interactive:
                raise
            name = await ask(refusal.message, None)
        finally:
            claim.release()


def _login_name() -> str:
    with suppress(OSError, KeyError, ValueError):
        return clean_name(getpass.getuser())
    return "player"


async def _ask_name(question: str, default: str | None, screen: Screen, keyboard: Keyboard) -> str:
    while True:
        screen.say(f"{question} (Enter for {default})" if default else question)
        if (typed := await keyboard.line()) is None:
            raise FeltError("No name was given; choose one with --name.")
        try:
            return clean_name(typed or default or "")
        except ValueError as error:
            question = f"Not that one: {error}. Your name?"


async def _stay(
    player: Player, screen: Screen, keyboard: Keyboard, manner: Autoplay | Manner, keyring: Keyring
) -> None:
    commentary = Commentary(screen, player.rules.game, player.name)
    greet(player, screen)
    try:
        async with reporting_outages(player, screen):
            if isinstance(manner, Autoplay):
                manner.see, manner.say = commentary.tell, screen.say
                await manner.play(player)
            else:
                await Seat(player, screen, keyboard, commentary, manner, keyring).play()
    finally:
        screen.say()
        for line in await take_leave(player, commentary.last_round_played):
            screen.say(line)


async def take_leave(player: Player, last_round_played: int | None) -> list[str]:
    """Give up the seat. Returns the farewell."""
    await player._depart()
    if player._connection.failure and not player._has_left:
        return []  # the error says what became of the seat
    view, lines = player._connection.view, [_farewell(player)]
    if number := view.round if view.dealt and view.ready else last_round_played:
        lines.append(
            f"The host can see your last round again: felt replay --table {player.table} --round {number}"
        )
    return lines


def _farewell(player: Player) -> str:
    view = player._connection.view
    if not (player._has_left or view.leaving):
        return "You could not give up your seat from here. Your chips are safe: play again to get them back."
    playing = player._in_a_round
    if playing and player.rules.tournament_pause():
        return "You have left, and your stack will be blinded away. Play again in time to take it back."
    if playing:
        return (
            "You have left. You make no more moves, and your chips go back to the bank when the round ends."
        )
    return f"You have left, and your {player.chips:,} chips are back in the bank."


async def spectate(visit: AbstractAsyncContextManager[Player], screen: Screen) -> None:
    async with visit as player, reporting_outages(player, screen):
        greet(player, screen)
        commentary = Commentary(screen, player.rules.game)
        async for event in player:
            commentary.tell(event)
