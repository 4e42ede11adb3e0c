from typing import Annotated

from typer import Option

from felt.base import runtime
from felt.base.errors import BadInputError
from felt.client.autoplay import Autoplay
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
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
    note_own_room(settings)
    results = OwnResults(screen := Screen())
    autoplay = Autoplay(settings.pace, bet, rounds, results.tell, screen.say, strategy=strategy)
    keyring = Keyring(settings.keys)
    house_bot = settings.pass_to(
        HouseBot, autoplay=autoplay, keyring=keyring, seated=results.seated, players=players, use_key=use_key
    )
    runtime.run(runtime.until_stopped(house_bot.run(settings.name)))
