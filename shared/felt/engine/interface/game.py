"""The interface between a table and the game played at it."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from felt.base.errors import Code, RefusedError
from felt.cards import Card
from felt.engine.interface.bot import Bot
from felt.engine.interface.display import Display
from felt.engine.interface.events import Event, Moved, Settled, Turn
from felt.engine.interface.plain_story import tell_plainly
from felt.engine.interface.rules import Rules
from felt.engine.interface.sentences import Who
from felt.engine.interface.view_maker import ViewMaker

Carry = Mapping[str, int]  # what one round leaves for the next, such as the button


class Luck(Protocol):
    """All the chance that a game may use. The event that it goes into must give it back, for replays."""

    def card(self) -> Card:
        """The next of the deck."""

    def _pick(self, options: Sequence[int]) -> int: ...


@dataclass(slots=True)
class Entrant:
    """A seat as it enters a round. `chips` is the stack with the bet still in it."""

    seat: int
    name: str
    sitting: int
    chips: int
    bet: int
    _posts: bool = False  # a blind out of turn, if that is what it takes to be dealt in

    def settled(self, net: int) -> Settled:
        """Its result, where it has won `net` chips."""
        return Settled(seat=self.seat, name=self.name, sitting=self.sitting, net=net, chips=self.chips + net)


class Round(Protocol):
    """One round's state. Only `evolve` changes it, so a fold of the round's events rebuilds it."""

    def decide(self, turn: Turn, action: str, to: int | None, luck: Luck) -> Moved:
        """What one of `turn.actions` does. It may refuse, but only before it draws."""

    def proceed(self, luck: Luck) -> Event | None:
        """What the house does next: deal, ask for a move, settle a seat. None once the round is over."""

    def evolve(self, event: Event) -> None:
        """Take in each event that `decide` or `proceed` gave."""

    def default_action(self, turn: Turn, *, leaving: bool) -> str:
        """The move of a player who is out of time or leaving."""
        return turn.actions[0]

    def carry(self) -> Carry:
        """Asked once the round is over. It is forgotten when the table empties."""
        return {}


class RoundWithShowing(Round, Protocol):
    """The round of a game whose rules give `_showing_seconds`."""

    def may_show(self) -> Sequence[int]:
        """Asked once the round is settled: the seats whose hands are hidden, and could still be shown."""

    def show(self, seat: int) -> Event: ...


@dataclass(frozen=True)
class Dealing:
    """Which card of the shoe went where. Each function takes one round's events, or a view of them."""

    order: Callable[[Sequence[Event]], list[Card]]  # the cards as they left the shoe
    misdeal: Callable[[Sequence[Event]], str | None]  # how a card went to the wrong hand, if one did
    # Where cards are proved one by one: the positions that the last event shows, and to whom, if not all.
    exposed: Callable[[Sequence[Event]], Sequence[tuple[int, str | None]]] | None = None
    # Where only a first round asks `Luck._pick`: how a later one departs from the rule that then holds, if
    # it does. It takes the rules, the last deal and this one, the names by seat, and the seats left between.
    misplaced: Callable[[Any, Any, Any, Mapping[int, str], Set[int]], str | None] | None = None
    steered_by_secrets: bool = False  # so that a view of an unfinished round cannot be checked
    needs_every_card: bool = False  # nor any view in which a card stays hidden


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """`start` makes a round from an instance of `rules`, its entrants, and the last round's carry.

    `tell` gives an event's sentences, or None for those that are made from its fields.
    """

    rules: type[Rules]
    presets: Mapping[str, Rules]
    events: tuple[type[Event], ...]
    start: Callable[[Any, Sequence[Entrant], Carry], Round]
    tell: Callable[[Event, Who], list[str] | None] = tell_plainly
    bot: type[Bot] = Bot
    display: type[Display] = Display
    _dealing: Dealing | None = None  # without it, the markings of the events' fields tell
    # Makes a `tell` for one story, which may remember the events that it has told.
    _teller: Callable[[], Callable[[Event, Who], list[str] | None]] | None = None
    _views: type[ViewMaker] = ViewMaker
    _why_unavailable: Callable[[], str | None] = lambda: None

    @property
    def name(self) -> str:
        return str(self.rules.model_fields["game"].default)

    @property
    def actions(self) -> list[str]:
        return [str(kind.action) for kind in self.events if issubclass(kind, Moved)]

    def _check_move(self, turn: Turn, action: str, to: int | None) -> None:
        if action not in turn.actions:
            raise RefusedError(Code.ILLEGAL, f"You cannot {action} now, only {', '.join(turn.actions)}.")
        if action in self._sized_actions:
            turn._check_amount(action, to)

    @cached_property
    def _sized_actions(self) -> set[str]:
        """Those that name an amount."""
        return {
            kind.action for kind in self.events if issubclass(kind, Moved) and "to" in kind.__struct_fields__
        }
