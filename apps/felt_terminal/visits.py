"""`felt play` and `felt watch`, from choosing a name to saying goodbye."""

import getpass
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress

from filelock import BaseFileLock

from felt.client import Player, RefusedError
from felt.client.autoplay import Autoplay
from felt.client.keyring import Keyring
from felt.errors import Code, FeltError
from felt.names import clean_name
from felt_terminal.commentary import Commentary, greet, reporting_outages
from felt_terminal.keyboard import Keyboard
from felt_terminal.screen import Screen
from felt_terminal.seat import Manner, Seat

SitDown = Callable[[str, str], AbstractAsyncContextManager[Player]]  # by name and key


async def play(
    sit_down: SitDown, name: str | None, keyring: Keyring, screen: Screen, manner: Autoplay | Manner
) -> None:
    keyboard = Keyboard()
    first_time = keyring.usual_name() is None
    name = name or keyring.usual_name()
    if name is None:
        name = _login_name()
        if keyboard.interactive:
            name = await _ask_name(f"Your name? (Enter for {name})", name, screen, keyboard)
    while True:
        name, claim = await _claim(name, keyring, screen, keyboard)
        try:
            async with sit_down(name, keyring.key(name)) as player:
                if first_time:
                    keyring.set_usual_name(name)
                await _stay(player, screen, keyboard, manner, keyring)
            return
        except RefusedError as refusal:
            if refusal.code != Code.BAD_KEY or not keyboard.interactive:
                raise
            name = await _ask_name(refusal.message, None, screen, keyboard)
        finally:
            claim.release()


def _login_name() -> str:
    with suppress(OSError, KeyError, ValueError):
        return clean_name(getpass.getuser())
    return "player"


async def _claim(name: str, keyring: Keyring, screen: Screen, keyboard: Keyboard) -> tuple[str, BaseFileLock]:
    while not (claim := keyring.claim(name)):
        name = await _ask_name(
            f"{name} is playing on this machine already. Another name?", None, screen, keyboard
        )
    return name, claim


async def _ask_name(question: str, default: str | None, screen: Screen, keyboard: Keyboard) -> str:
    while True:
        screen.ask(question)
        typed = await keyboard.line()
        screen.stop_asking()
        if typed is None:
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
                manner.see, manner.say = commentary.tell, lambda reason: screen.say(reason, "magenta")
                await manner.play(player)
            else:
                await Seat(player, screen, keyboard, commentary, manner, keyring).play()
    finally:
        await player._depart()
        screen.say()
        screen.say(_farewell(player))
        view = player._connection.view
        if number := view.round if view.dealt and view.ready else commentary.last_round_played:
            screen.say(
                f"The host can see your last round again: felt replay --table {player.table} --round {number}"
            )


def _farewell(player: Player) -> str:
    view = player._connection.view
    if not (player._has_left or view.leaving):
        return "You could not give up your seat from here. Your chips are safe: play again to get them back."
    playing = view.ready and (view.dealt or view.auto) and not player._closed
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
