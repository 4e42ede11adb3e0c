import json
from typing import Annotated

from typer import Option

from felt.cards.odds.ranks import ACE
from felt.games.blackjack.strategy.notation import parse_shoe
from felt.games.blackjack.strategy.reasons import best_of, explained, signed
from felt.games.blackjack.strategy.values import hand_values, insurance_value, read_deal
from felt_cli import options
from felt_cli.blackjack_options import BlackjackRuleSet, chosen_rules
from felt_terminal.screen import Screen


def advise(
    hand: Annotated[str, Option(metavar="CARDS", help='Your cards, such as "T 6".')],
    up: Annotated[str, Option(metavar="CARD", help="The dealer's up card.")],
    shoe: Annotated[
        str | None,
        Option(metavar="COUNTS", help='The shoe before these cards left it, as "A=24,2=24,...,T=96".'),
    ] = None,
    rules: BlackjackRuleSet = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    _, table = chosen_rules(config, rules)
    cards, shown, left = read_deal(table, hand, up, None if shoe is None else parse_shoe(shoe))
    values = hand_values(table, cards, shown, left)
    if as_json:
        print(json.dumps({"best": best_of(values), "ev": values}))
        return
    screen = Screen()
    screen.say(explained(values, best_of(values)).reason, "bold green")
    for move in sorted(values, key=values.__getitem__, reverse=True):
        screen.say(f"  {move:<10}{signed(values[move], 6)}")
    if table.insurance and shown == ACE and len(cards) == 2:
        insurance = insurance_value(left)
        verdict = "take" if insurance > 0 else "decline"
        screen.say(f"Insurance, which is asked first, is worth {signed(insurance, 6)}: {verdict} it.")
