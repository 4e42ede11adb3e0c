"""Each game's `Display`."""

from collections.abc import Mapping
from dataclasses import replace

from felt.engine.interface.display import Display
from felt.engine.interface.rules import Rules, ShuffleKind
from felt.engine.interface.scene import Scene
from felt.engine.registry import installed_games


def display_of(name: str) -> Display:
    """The plain one, for a game that the room has and this machine has not."""
    game = installed_games().get(name)
    return game.display(name, game.events) if game else Display(name)


def with_chances(scene: Scene) -> Scene:
    """For a front end that shows each hand's chances in an all-in."""
    return scene if scene.all_in_at is None else replace(scene, chances=display_of(scene.game).chances(scene))


def in_lobby_order(menu: Mapping[str, Rules], default: str | None) -> list[str]:
    """The names of a room's rule sets, game by game.

    The room's default comes first. Of any game's others, a cash game that deals by itself leads.
    """
    games = list(dict.fromkeys(menu[name].game for name in sorted(menu, key=lambda name: name != default)))

    def rank(name: str) -> tuple[int, bool, bool]:
        return games.index(menu[name].game), name != default, not is_cash_game(menu[name])

    return sorted(menu, key=rank)


def is_cash_game(rules: Rules) -> bool:
    """Whether the table deals by itself to whoever sits in, so that nobody is ever asked to be ready."""
    return rules._format_name() == "cash game"


def lets_players_show(rules: Rules) -> bool:
    return bool(rules._showing_seconds())


def in_words(rules: Rules) -> str:
    predictable = "" if rules.shuffle is ShuffleKind.RANDOM else "The cards are predictable."
    return " ".join(filter(None, [*display_of(rules.game).describe(rules), predictable]))
