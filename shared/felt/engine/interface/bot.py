"""How a game is played by a bot, what a hint says, and how a player's decisions are reviewed."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol

from felt.base.errors import Code, RefusedError, shown
from felt.engine.interface.events import Event
from felt.engine.interface.view import View

# Gives what is kept under a key, of a type, or computes and keeps it. It is handed in, as a game does no I/O.
Cache = Callable[[str, type, Callable[[], Any]], Any]


@dataclass(frozen=True)
class Advice:
    """`reason` is a sentence for a person. `to` is the amount of a raise."""

    action: str
    reason: str
    to: int | None = None


Choice = str | tuple[str, int | None] | Advice  # what `act` returns


def read_choice(choice: object) -> tuple[str, int | None]:
    """The action and its amount. Whether they are legal is for the table to say."""
    match choice:
        case str():
            return choice, None
        case [str(action), to] | Advice(action=str(action), to=to):
            return action, None if to is None else whole_chips(to)
    wanted = 'an action, such as "call", or one with an amount, such as ("raise", 40)'
    raise RefusedError(Code.ILLEGAL, f"A move is {wanted}, and not {shown(repr(choice))}.")


def whole_chips(amount: object) -> int:
    """Such as numpy's integers, or the 25.0 that 2.5 big blinds come to."""
    if type(amount) is int:
        return amount
    if isinstance(amount, Real) and not isinstance(amount, bool) and amount % 1 == 0:
        return int(float(amount))
    raise RefusedError(
        Code.BAD_AMOUNT, f"An amount is a whole number of chips, and not {shown(repr(amount))}."
    )


def as_advice(choice: object) -> Advice:
    action, to = read_choice(choice)
    if isinstance(choice, Advice):
        return Advice(action, choice.reason, to)
    return Advice(action, f"{action.capitalize()}{'' if to is None else f' to {to:,}'}.", to)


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
    """Makes legal moves in any game. To play yours well, subclass it and override `act`.

    Its methods are the functions of a bot file. Felt makes one, with no arguments, for each bot's seat and
    for each hint.
    """

    _unit: int | None = None  # what `--bet` asks for

    def act(self, view: View) -> Choice:
        """One of `view.actions`, a pair such as `("raise", 40)`, or an `Advice`, which gives a reason too.

        At a live table this runs in a thread, so it may take a moment.
        """
        return self.advise(view.rules, view.events[-1], view.events)

    def bet(self, view: View) -> int:
        """From `view.min_to` to `view.max_to`."""
        return max(view.min_to, min(self._unit or 0, view.max_to))

    def see(self, event: Event) -> None:
        """Each of the table's events in order, for a bot that remembers more than the round."""

    def advise(self, rules: Any, turn: Any, seen: Sequence[Event]) -> Advice:
        """What `act` asks by default, for a bot that would rather read the game's own turn and events."""
        action = str(random.choice(turn.actions))
        reason = f"{action.capitalize()}: a legal move, picked at random, since this game has no strategy."
        return Advice(action, reason, getattr(turn, "min_to", 0) or None)

    def _advice(self, view: View) -> Advice:
        """The move with its reason, which can cost more than the move."""
        return as_advice(self.act(view))

    def _watches(self, rules: Any) -> bool:
        """Whether `see` is of any use to it."""
        return type(self).see is not Bot.see

    def _playing(self, strategy: str, cache: Cache | None) -> "Bot":
        """The bot that plays one of `felt bot`'s strategies. In most games they are all the hint."""
        return self

    def _house_edge(self, rules: Any, cache: Cache) -> Iterator[float]:
        """A running sum in percent, so that a caller can stop part way. The last, if any, is the edge."""
        return iter(())

    def _reviewer(self, rules: Any, name: str, cache: Cache) -> Reviewer | None:
        return None
