"""The --rules of the commands that study blackjack."""

from pathlib import Path
from typing import Annotated

from typer import Option

from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.values import blackjack_rules
from felt_cli.settings import load

BlackjackRuleSet = Annotated[
    str | None, Option(metavar="NAME", help="A rule set of blackjack; by default the room's.")
]


def chosen_rules(config: Path | None, rules: str | None) -> tuple[str, BlackjackRules]:
    menu = load(config, rules=rules).chosen_menu()
    return menu.default, blackjack_rules(menu.rules[menu.default], menu.default)
