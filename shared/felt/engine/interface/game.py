"""The interface between a table and the game played at it."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Protocol

from felt.cards import Card
from felt.engine.interface.bot import Bot
from felt.engine.interface.display import Display
from felt.engine.interface.events import Event, Moved, Turn
from felt.engine.interface.rules import Rules

Who = Callable[[int], str]
Carry = Mapping[str, int]  # what one round leaves for the next, such as the button


class Luck(Protocol):
    """All the chance that a game may use. The event that it goes into must give it back, for replays."""

    def card(self) -> Card: ...

    def pick(self, options: Sequence[int]) -> int: ...


@dataclass(slots=True)
class Entrant:
    """A seat as it enters a round. `chips` is the stack with the bet still in it."""

    seat: int
    name: str
    sitting: int
    chips: int
    bet: int


class Round(Protocol):
    """One round's state. Only `evolve` changes it, so a fold of the round's events rebuilds it."""

    def decide(self, turn: Turn, action: str, to: int | None, luck: Luck) -> Moved:
        """What one of `turn.actions` does. It may refuse, but only before it draws."""

    def proceed(self, luck: Luck) -> Event | None:
        """What the house does next: deal, ask for a move, settle a seat. None once the round is over."""

    def evolve(self, event: Event) -> None: ...

    def default_action(self, turn: Turn, *, leaving: bool) -> str:
        """The move of a player who is out of time or leaving."""

    def carry(self) -> Carry:
        """Asked once the round is over. It is forgotten when the table empties."""


@dataclass(frozen=True)
class Game:
    name: str
    rules: type[Rules]
    presets: Mapping[str, Rules]
    actions: tuple[str, ...]
    events: tuple[type[Event], ...]
    start: Callable[[Any, Sequence[Entrant], Carry], Round]  # takes an instance of `rules`
    dealing_order: Callable[[Sequence[Event]], list[Card]]  # of one round's events, or of a view of them
    misdeal: Callable[[Sequence[Event]], str | None]  # how those give a card to the wrong hand, if they do
    tell: Callable[[Event, Who], list[str]]
    display: type[Display] = Display
    bot: type[Bot] = Bot
    why_unavailable: Callable[[], str | None] = lambda: None
    steered_by_secrets: bool = False  # so that a view of an unfinished round cannot be checked
    # Of a game whose cards are proved one by one: the positions that an event shows, and to whom, if not all.
    exposed: Callable[[Any, Event], Sequence[tuple[int, str | None]]] | None = None  # takes the round's deal
    # What takes the place of `Luck.pick` after a first round: from the seats, the last deal and who left.
    next_pick: Callable[[Sequence[int], Any, Set[int]], int] | None = None
