"""A player's decisions against the best, and their result parted into edge, skill and luck."""

from dataclasses import dataclass
from typing import Protocol

from felt.engine.interface.events import Event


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
