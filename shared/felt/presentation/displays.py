"""Each game's `Display`."""

from felt.engine.interface.display import Display
from felt.engine.interface.rules import Rules, ShuffleKind
from felt.engine.registry import installed_games


def display_of(name: str) -> Display:
    """The plain one, for a game that the room has and this machine has not."""
    game = installed_games().get(name)
    return game.display(name, game.events) if game else Display(name)


def in_words(rules: Rules) -> str:
    predictable = "" if rules.shuffle is ShuffleKind.RANDOM else "The cards are predictable."
    return " ".join(filter(None, [*display_of(rules.game).describe(rules), predictable]))
