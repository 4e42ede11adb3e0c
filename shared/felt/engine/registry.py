"""The games that are installed. Felt's own are found as anyone's are, through the entry point group."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, reduce
from importlib.metadata import entry_points
from operator import or_
from typing import Annotated, NamedTuple

from msgspec import Raw
from pydantic import BeforeValidator, SerializeAsAny

from felt.base.errors import FeltError, printable, shown
from felt.base.records import forget_models, reader
from felt.engine.events import TABLE_EVENTS
from felt.engine.fit import check_fit
from felt.engine.interface.events import Dealt, Event, Settled, Turn
from felt.engine.interface.game import Game
from felt.engine.interface.rules import Rules

ENTRY_POINT_GROUP = "felt.games"
DEFAULT_RULES = "vegas"

_OWN_PACKAGE = "felt.games."


class _Found(NamedTuple):
    games: dict[str, Game]
    failures: dict[str, str]  # a sentence for each entry point that gave no game


@cache
def _found() -> _Found:
    """On first use and not on import, so that a game may import any part of Felt."""
    found = _Found({}, {})
    # Felt's own come first, so that another package cannot take their names.
    points = sorted(
        entry_points(group=ENTRY_POINT_GROUP), key=lambda p: (not p.value.startswith(_OWN_PACKAGE), p.name)
    )
    for point in points:
        try:
            game = _checked(point.load(), point.name, found.games)
        except (Exception, SystemExit) as error:
            reason = printable(f"{type(error).__name__}: {error}").rstrip(".")
            found.failures[point.name] = f"The game '{point.name}' ({point.value}) did not load. {reason}."
        else:
            found.games[game.name] = game
    return found


def _checked(game: object, name: str, others: Mapping[str, Game]) -> Game:
    if not isinstance(game, Game):
        raise TypeError("the entry point must name a felt.game.Game")
    if game.name != name:
        raise ValueError(f"its rules call it '{game.name}', and the entry point must do so too")
    check_fit(game)
    for other in others.values():
        if other.name == name:
            raise ValueError("another package has a game of that name")
        if taken := game.presets.keys() & other.presets.keys():
            raise ValueError(f"{other.name} has a preset called '{min(taken)}' already")
    return game


@contextmanager
def installed(game: Game) -> Iterator[None]:
    """For a test of a game that may be in no package yet."""
    games = _found().games
    before = dict(games)
    games[game.name] = _checked(
        game, game.name, {name: other for name, other in games.items() if name != game.name}
    )
    forget_models()  # which may be of another game of that name
    try:
        yield
    finally:
        games.clear()
        games.update(before)


def installed_games() -> Mapping[str, Game]:
    return _found().games


def load_failures() -> Mapping[str, str]:
    return _found().failures


def presets() -> Mapping[str, Rules]:
    return {name: rules for game in installed_games().values() for name, rules in game.presets.items()}


def all_actions() -> tuple[str, ...]:
    return tuple(dict.fromkeys(action for game in installed_games().values() for action in game.actions))


def game_named(name: str) -> Game:
    if name not in (games := installed_games()):
        absent = f"This Felt does not know the game {shown(name)}; install its package, or upgrade Felt."
        raise FeltError(load_failures().get(name, absent))
    return games[name]


def _rules_class(game: str) -> type[Rules]:
    return installed_games()[game].rules if game in installed_games() else Rules


Rules._class_of = _rules_class
AnyRules = Annotated[SerializeAsAny[Rules], BeforeValidator(Rules._from_fields)]


def event_classes(game: str) -> tuple[type[Event], ...]:
    """A game that has no turn or result of its own, or is not installed, has those that all games share."""
    own = installed_games()[game].events if game in installed_games() else ()
    return (
        *TABLE_EVENTS,
        *own,
        *(kind for kind in (Dealt, Turn, Settled) if kind.type not in {k.type for k in own}),
    )


def event_reader(game: str) -> Callable[[bytes | str | Raw], Event]:
    """Reads the JSON of one game's events, or raises one of UNREADABLE."""
    return _reader_of(game, installed_games().get(game))


@cache
def _reader_of(name: str, game: Game | None) -> Callable[[bytes | str | Raw], Event]:
    return reader(reduce(or_, event_classes(name)))


def event_types() -> list[str]:
    return sorted({kind.type for game in installed_games() for kind in event_classes(game)})
