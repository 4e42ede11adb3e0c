from typing import Annotated
from urllib.parse import urlencode

from typer import Option

from felt.base import runtime
from felt_cli import options
from felt_cli.browser import open_window
from felt_cli.settings import Settings, load
from felt_house import Room

_DEMO_PLAYERS = ("North", "South")


def demo(
    rules: Annotated[str | None, Option(metavar="NAME", help="By default duel-blind.")] = None,
    config: options.Config = None,
) -> None:
    runtime.configure_logs("room", "warning")
    runtime.run(runtime.until_stopped(_demo(load(config, rules=rules))))


async def _demo(settings: Settings) -> None:
    rules = settings.rules or "duel-blind"
    async with Room(
        rules=settings.rule_sections, default_rules=rules, web_port=None, pace=settings.pace
    ) as room:
        print("A throwaway room is open until Ctrl-C, with two players' windows and the bank's:")
        for name in _DEMO_PLAYERS:
            await open_window(f"{room.web_url}table?{urlencode({'rules': rules, 'players': 2, 'as': name})}")
        await open_window(f"{room.web_url}bank")
        await room.serve_forever()
