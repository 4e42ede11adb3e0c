import asyncio
from collections.abc import Callable
from typing import Annotated

from typer import Option

from felt.base import runtime
from felt.base.errors import BadInputError, FeltError
from felt.base.limits import MAX_ENTRANTS
from felt.client import Player
from felt.client.autoplay import Autoplay
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
from felt.client.session import WHEN_PUT_OFF
from felt.engine.events import Left
from felt.engine.interface.events import Event
from felt_cli import options
from felt_cli.own_room import note_own_room
from felt_cli.settings import load_flags
from felt_terminal.commentary import OwnResults
from felt_terminal.screen import Screen


def bot(
    name: options.Name = None,
    rules: options.Rules = None,
    table: options.Table = None,
    strategy: options.Strategy = "basic",
    bet: Annotated[
        int | None, Option(metavar="N", min=1, help="Its bet, or a counter's least; by default the smallest.")
    ] = None,
    players: options.Players = None,
    count: Annotated[
        int, Option(metavar="N", min=1, max=MAX_ENTRANTS, help="Seat so many bots, as to fill a tournament.")
    ] = 1,
    pace: options.Pace = None,
    rounds: options.Rounds = None,
    code: options.Code = None,
    encrypt: options.Encrypt = None,
    host: options.Host = None,
    port: options.Port = None,
    config: options.Config = None,
    use_key: options.UseKey = None,
) -> None:
    settings = load_flags(locals())
    if use_key and not settings.name:
        raise BadInputError("--use-key goes with --name.")
    if use_key and count > 1:
        raise BadInputError("--use-key is one bot's, so it does not go with --count.")
    note_own_room(settings)
    screen, keyring = Screen(), Keyring(settings.keys)

    def house_bot(teller: "OwnResults | _Ends", say: Callable[[str], None] | None) -> HouseBot:
        autoplay = Autoplay(settings.pace, bet, rounds, teller.tell, say, strategy=strategy)
        return settings.pass_to(
            HouseBot,
            autoplay=autoplay,
            keyring=keyring,
            seated=teller.seated,
            players=players,
            use_key=use_key,
        )

    if count == 1:
        WHEN_PUT_OFF.set(lambda why: screen.say(f"{why} Waiting."))
        work = house_bot(OwnResults(screen), screen.say).run(settings.name)
    else:
        work = _run_all([house_bot(_Ends(screen), None) for _ in range(count)], settings.name, screen)
    runtime.run(runtime.until_stopped(work))


class _Ends:
    """The output of one bot among many: where it sits down, and how it ends."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._player: Player | None = None

    def seated(self, player: Player) -> None:
        self._player = player
        self._screen.say(f"{player.name} sits at {player.table}.")

    def tell(self, event: Event) -> None:
        player = self._player
        if player and isinstance(event, Left) and event.name == player.name and not event.moved_to:
            place = f" in place {player.place}" if player.place else ""
            prize = f", with a prize of {player.prize:,}" if player.prize else ""
            self._screen.say(f"{player.name} leaves {player.table}{place}{prize}.")


async def _run_all(bots: list[HouseBot], name: str | None, screen: Screen) -> None:
    """One that is refused does not stop the others, whose entries would be blinded away."""
    errors: list[FeltError] = []

    async def run(bot: HouseBot, number: int) -> None:
        try:
            await bot.run(name and f"{name} {number}")
        except FeltError as error:
            if not errors:
                screen.say(str(error), "yellow")
            errors.append(error)

    async with asyncio.TaskGroup() as group:
        for number, bot in enumerate(bots, 1):
            group.create_task(run(bot, number))
    if errors:
        raise FeltError(f"{len(errors)} of the {len(bots)} bots could not play.")
