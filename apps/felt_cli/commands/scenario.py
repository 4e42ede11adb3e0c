import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from felt.audit.scenario import Played, play_scenario
from felt.base.errors import BadInputError, printable
from felt.base.files import read_toml
from felt_cli import options
from felt_cli.settings import load
from felt_terminal.commentary import Commentary
from felt_terminal.screen import Screen


def scenario(
    files: Annotated[list[Path], Argument(help="Scenarios, in TOML.")],
    rules: Annotated[
        str | None, Option(metavar="NAME", help="The base for a scenario that names none.")
    ] = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    menu, screen, failed = load(config, rules=rules).chosen_menu(), Screen(), False
    for path in files:
        try:
            played = play_scenario(read_toml(path), menu)
        except BadInputError as error:
            played = Played(error=str(error))
        failed |= played.error is not None
        if as_json:
            result = {"ok": played.error is None, "nets": played.nets, "cards_used": played.cards_used}
            print(json.dumps({"file": str(path), **result, "error": played.error}))
            continue
        commentary = Commentary(screen, played.game)
        for event in played.story:
            commentary.tell(event)
        if played.error:
            print(printable(f"{path}: {played.error}"), file=sys.stderr)
        else:
            screen.say(f"{path}: nets {played.nets}, {played.cards_used} cards used.", "green")
    raise Exit(1 if failed else 0)
