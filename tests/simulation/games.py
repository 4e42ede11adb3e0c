"""What the simulation must be told of each game. The secrets are written here a second time, on purpose."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Game:
    rules: Callable  # from chance to a [rules.NAME] section
    visible: Callable  # from a stored event, a viewer's name and the log, to what that viewer may see
    meek: Callable  # from a turn to a move that brings the round nearer its end


def blackjack_rules(chance):
    base = chance.choice(["vegas", "vegas", "european", "classic", "instant21"])
    stakes = {} if base == "classic" else {"min_bet": chance.choice([10, 400]), "max_bet": 1000}
    return {
        "base": base,
        "seats": chance.choice([2, 3]),
        "decks": 1,
        "penetration": chance.choice([0.5, 1]),
        **stakes,
    }


def blackjack_visible(event, name, log):
    if event["type"] == "dealt" and len(event["dealer"]) == 2:
        return event | {"dealer": [event["dealer"][0], "??"]}
    return event


GAMES = {
    "blackjack": Game(
        blackjack_rules, blackjack_visible, lambda turn: "decline" if "decline" in turn.actions else "stand"
    )
}
