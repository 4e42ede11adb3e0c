"""The interface between a table and the game played at it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from felt.cards import Card
from felt.games.events import Event, Moved, Turn
from felt.games.rules import Rules

Draw = Callable[[], Card]
Who = Callable[[int], str]


@dataclass(frozen=True, slots=True)
class Entrant:
    """A seat as it enters a round. `chips` is the stack with the bet still in it."""

    seat: int
    name: str
    sitting: int
    chips: int
    bet: int


class Round(Protocol):
    """One round's state. Only `evolve` changes it, so a fold of the round's events rebuilds it."""

    def decide(self, turn: Turn, action: str, draw: Draw) -> Moved:
        """What one of `turn.actions` does. It may refuse, but only before it draws."""

    def proceed(self, draw: Draw) -> Event | None:
        """What the house does next: deal, ask for a move, settle a seat. None once the round is over."""

    def evolve(self, event: Event) -> None: ...

    def default_action(self, turn: Turn) -> str:
        """The move of a player who is out of time or leaving."""


@dataclass(frozen=True)
class Game:
    name: str
    rules: type[Rules]
    presets: Mapping[str, Rules]
    actions: tuple[str, ...]
    events: tuple[type[Event], ...]
    start: Callable[[Any, Sequence[Entrant]], Round]  # takes an instance of `rules`
    dealing_order: Callable[[Sequence[Event]], list[Card]]  # of one round's events, or of a view of them
    tell: Callable[[Event, Who], list[str]]
