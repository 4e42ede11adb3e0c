"""What a bot is given: all that its seat may know."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import fields

from felt.cards import Card
from felt.engine.interface.events import Event


class Move(Struct, frozen=True, gc=False):
    """One that was made. `to` is the amount that it named, and `street` is poker's."""

    seat: int
    action: str
    to: int | None = None
    street: str | None = None


class Pot(Struct, frozen=True, gc=False):
    """`seats` are those that can win it."""

    amount: int
    seats: tuple[int, ...]


class View(Struct, frozen=True, gc=False):
    """All that `seat` may know when it is to move, in any game. docs/arena.md explains each field.

    It never changes, and can be pickled. A field that a game does not have keeps its default.
    """

    rules: Any  # of the game's own class
    seat: int
    actions: tuple[str, ...]
    # These five are indexed by seat. A seat that is not in the round has "", 0 or no cards.
    names: tuple[str, ...]
    stacks: tuple[int, ...]  # without what is at stake
    bets: tuple[int, ...]  # in poker, on this street
    paid: tuple[int, ...]  # over the whole round
    hands: tuple[tuple[Card, ...], ...]
    live: tuple[int, ...]  # the seats that are still playing
    moves: tuple[Move, ...] = ()
    cards: tuple[Card, ...] = ()
    min_to: int = 0
    max_to: int = 0
    to_call: int = 0
    pot: int = 0
    board: tuple[Card, ...] = ()
    street: str | None = None
    button: int | None = None
    blinds: tuple[int, int] | None = None
    up: Card | None = None
    total: int | None = None
    soft: bool = False
    hand: int = 0
    events: tuple[Event, ...] = ()  # only in a game from another package

    def __repr__(self) -> str:
        """Short enough to read: without the rule fields, or any field that is at its default."""
        told = [
            f"{field.name}={value!r}"
            for field in fields(View)[1:]
            if (value := getattr(self, field.name)) != field.default
        ]
        return re.sub(r"<Card\.\w+: ('..')>", r"\1", f"View(rules=<{self.rules.game}>, {', '.join(told)})")

    @property
    def stack(self) -> int:
        return self.stacks[self.seat]

    @property
    def pots(self) -> tuple[Pot, ...]:
        """In poker, the main pot and then each side pot, without the `bets` that are still out."""
        return ()
