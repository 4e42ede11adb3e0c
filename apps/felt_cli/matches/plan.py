"""Which hands a match plays, and who sits where.

A **deal** is one order of the cards. It is played once in each **seating**. A **session** plays a run of
deals in one seating, with a new process for each bot, so that no process meets a deal twice. None of this
depends on the number of cores.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from felt.engine.interface.rules import Rules

MOVE_SECONDS = 5.0
SESSION_HANDS = 1000


@dataclass(frozen=True)
class Session:
    """`seating` gives each seat's bot, as its place in the match's list."""

    deals: range
    seating: tuple[int, ...]


@dataclass(frozen=True)
class Plan:
    """`bots` are as they were typed. With `phh`, each hand's history is written."""

    bots: tuple[str, ...]
    rules: Rules
    hands: int
    seed: int
    move_seconds: float = MOVE_SECONDS
    session_hands: int = SESSION_HANDS
    phh: bool = False

    @cached_property
    def seatings(self) -> list[tuple[int, ...]]:
        """Round the table both ways, so that nobody is on another's left more than on their right."""
        order = tuple(range(len(self.bots)))
        turned = [each[at:] + each[:at] for each in (order, order[::-1]) for at in order]
        return list(dict.fromkeys(turned))

    @cached_property
    def labels(self) -> list[str]:
        """A bot that is named twice is told apart by its place."""
        return [bot if self.bots.count(bot) == 1 else f"{bot} #{at}" for at, bot in enumerate(self.bots, 1)]

    def sessions(self) -> Iterator[Session]:
        """Where the hands do not divide evenly, the last deal lacks some seatings."""
        deals, odd = divmod(self.hands, len(self.seatings))
        for first in range(0, deals + bool(odd), self.session_hands):
            for number, seating in enumerate(self.seatings):
                if run := range(first, min(first + self.session_hands, deals + (number < odd))):
                    yield Session(run, seating)

    def seed_for(self, *purpose: object) -> int:
        """A bot's own seed tells it nothing of the cards' seed."""
        return int.from_bytes(sha256(repr((self.seed, *purpose)).encode()).digest()[:8])
