"""How a game is played by a bot, what a hint says, and how a player's decisions are reviewed."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from felt.engine.interface.events import Event

# Gives what is kept under a key, of a type, or computes and keeps it. It is handed in, as a game does no I/O.
Cache = Callable[[str, type, Callable[[], Any]], Any]


@dataclass(frozen=True)
class Advice:
    """`reason` is a sentence for a person. `to` is the amount of a raise."""

    action: str
    reason: str
    to: int | None = None


@dataclass(frozen=True)
class Decision:
    """`best` is given every card that the player had been shown, and `cost` is in the review's unit.

    A move is no mistake if it is the best, or if it is the hint's, which counts no cards.
    """

    seq: int
    round: int
    action: str
    best: str
    cost: float
    mistake: bool
    sentence: str


@dataclass(frozen=True)
class Review:
    """`net` is `expected` + `skill` + `luck`. `skill` is against the hint, so a counter's can be above 0.

    A move that the table made, for one who was out of time or leaving, is no decision, and falls to `luck`.
    """

    name: str
    rounds: int
    unit: str
    net: float
    expected: float
    skill: float
    luck: float
    cost: float
    accuracy: float | None
    summary: tuple[str, ...]
    decisions: tuple[Decision, ...]


class Reviewer(Protocol):
    def see(self, event: Event) -> None: ...

    def result(self) -> Review: ...


class Bot:
    """Makes legal moves in any game. To play yours well, subclass it and override `advise`.

    Felt makes one, with no arguments, for each bot's seat and for each hint.
    """

    def advise(self, rules: Any, turn: Any, seen: Sequence[Event]) -> Advice:
        """One of `turn.actions`, with a reason. `seen` is the round so far, as the seat to move was shown it.

        `rules` and `turn` are of the game's own classes. This runs in a thread, so it may take a moment.
        """
        action = str(random.choice(turn.actions))
        reason = f"{action.capitalize()}: a legal move, picked at random, since this game has no strategy."
        return Advice(action, reason, getattr(turn, "min_to", 0) or None)

    def _playing(self, strategy: str, cache: Cache | None) -> "Bot":
        """The bot that plays one of `felt bot`'s strategies. In most games they are all the hint."""
        return self

    def _see(self, event: Event) -> None:
        """Each event in order, for a bot that remembers more than the round."""

    def _bet(self, rules: Any, chips: int, unit: int | None = None) -> int:
        least, most = rules.bet_limits()
        return int(max(least, min(unit or least, most, chips)))

    def _advise_unheard(self, rules: Any, turn: Any, seen: Sequence[Event]) -> Advice:
        """For when nobody reads the reason, which can cost more than the move."""
        return self.advise(rules, turn, seen)

    def _house_edge(self, rules: Any, cache: Cache) -> Iterator[float]:
        """A running sum in percent, so that a caller can stop part way. The last, if any, is the edge."""
        return iter(())

    def _reviewer(self, rules: Any, name: str, cache: Cache) -> Reviewer | None:
        return None
