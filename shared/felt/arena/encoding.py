"""A `View` as numbers, and a number as a move. docs/arena.md lists the parts."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

from felt.arena.setting import RulesAsked, read_rules
from felt.base.errors import BadInputError, shown
from felt.cards import Card, new_deck
from felt.cards.totals import POINTS, total
from felt.engine.interface.view import View
from felt.engine.registry import game_named

if TYPE_CHECKING:  # every client imports this folder, and most never need numpy
    import numpy as np
    from numpy.typing import NDArray

_PLACES = {card: place for place, card in enumerate(new_deck())}
_STREETS = ("preflop", "flop", "turn", "river")
_SIZES = {"min": 0.0, "half_pot": 0.5, "pot": 1.0, "max": None}  # as a share of the pot after a call
_MOST_RAISES = 4
_MOST_CARDS = 10

Marks = Iterable[tuple[int, float]]  # the places in a part that are not 0, with their values


class _Part(NamedTuple):
    """`marks` takes a view and a seat. A part is there once, or if `of_each`, once for each player."""

    size: int
    marks: Callable[[View, int], Marks]
    of_each: bool = False


def _cards(cards: Sequence[Card]) -> Marks:
    return [(_PLACES[card], 1) for card in cards if card is not Card.HIDDEN]


def _share(view: View, chips: int) -> Marks:
    return [(0, min(1, chips / max(1, sum(view.stacks) + sum(view.paid))))]


def _pair(view: View, seat: int) -> Marks:
    return [(POINTS[view.cards[0]] - 1, 1)] if "split" in view.actions else []


def _raises(view: View, seat: int) -> Marks:
    streets = [move.street for move in view.moves if move.seat == seat and move.action == "raise"]
    return [(place, min(1, streets.count(street) / _MOST_RAISES)) for place, street in enumerate(_STREETS)]


def _last_move(view: View, seat: int) -> Marks:
    actions = game_named(view.rules.game).actions
    return [(actions.index(move.action), 1) for move in view.moves if move.seat == seat][-1:]


_PARTS = {
    "total": _Part(22, lambda view, _: [(view.total or 0, 1)]),
    "soft": _Part(1, lambda view, _: [(0, view.soft)]),
    "up": _Part(10, lambda view, _: [(POINTS[view.up or Card.HIDDEN] - 1, 1)]),
    "pair": _Part(10, _pair),
    "cards": _Part(52, lambda view, _: _cards(view.cards)),
    "board": _Part(52, lambda view, _: _cards(view.board)),
    "street": _Part(4, lambda view, _: [(_STREETS.index(str(view.street)), 1)]),
    "pot": _Part(1, lambda view, _: _share(view, view.pot)),
    "to_call": _Part(1, lambda view, _: _share(view, view.to_call)),
    "live": _Part(1, lambda view, seat: [(0, seat in view.live)], of_each=True),
    "button": _Part(1, lambda view, seat: [(0, seat == view.button)], of_each=True),
    "stacks": _Part(1, lambda view, seat: _share(view, view.stacks[seat]), of_each=True),
    "bets": _Part(1, lambda view, seat: _share(view, view.bets[seat]), of_each=True),
    "paid": _Part(1, lambda view, seat: _share(view, view.paid[seat]), of_each=True),
    "raises": _Part(4, _raises, of_each=True),
    "hands": _Part(52, lambda view, seat: _cards(view.hands[seat]), of_each=True),
    "totals": _Part(23, lambda view, seat: [(min(total(view.hands[seat]), 22), 1)], of_each=True),
    "held": _Part(1, lambda view, seat: [(0, min(1, len(view.hands[seat]) / _MOST_CARDS))], of_each=True),
}
_POKER = ("cards", "board", "street", "pot", "to_call", "live", "button", "stacks", "bets", "paid", "raises")
_PARTS_OF_GAME = {
    "blackjack": ("total", "soft", "up", "pair"),
    "duel": ("soft", "totals", "held", "live"),
    "holdem": _POKER,
    "omaha": _POKER,
}
_ANY_GAME = ("board", "pot", "to_call", "hands", "held", "stacks", "last_move")


class Encoding:
    """What the environments use. With it, a bot file can play a policy that was trained in one of them.

    `actions` names the numbered moves, and `parts` gives each part's slice of an observation of `size`.
    """

    def __init__(self, rules: RulesAsked, players: int = 2) -> None:
        self._rules = read_rules(rules)[1]
        game = game_named(self._rules.game)
        known = _PARTS | {"last_move": _Part(len(game.actions), _last_move, of_each=True)}
        parts = {name: known[name] for name in _PARTS_OF_GAME.get(game.name, _ANY_GAME)}
        ends = list(accumulate((p.size * (players if p.of_each else 1) for p in parts.values()), initial=1))
        self.size: int = ends[-1]
        self.parts: dict[str, slice] = {
            name: slice(*span) for name, span in zip(("waiting", *parts), pairwise((0, *ends)), strict=True)
        }
        self._players, self._parts = players, list(zip(ends, parts.values(), strict=False))
        self._moves = [
            (action, size)
            for action in dict.fromkeys(game.actions)
            for size in (_SIZES if action in game._sized_actions else [""])
        ]
        self.actions: tuple[str, ...] = tuple(f"{a}_{size}" if size else a for a, size in self._moves)

    def __reduce__(self) -> tuple[object, ...]:
        return Encoding, (self._rules, self._players)

    def observation(self, view: View) -> "NDArray[np.float32]":
        """Every number is from 0 to 1. Players come in order from this seat, going left."""
        import numpy as np

        numbers = np.zeros(self.size, np.float32)
        for start, part in self._parts:
            for order, seat in enumerate(self._seats(view)) if part.of_each else [(0, view.seat)]:
                for place, value in part.marks(view, seat):
                    numbers[start + order * part.size + place] = value
        return numbers

    def _seats(self, view: View) -> list[int]:
        seats = [seat for seat in (*range(view.seat, len(view.names)), *range(view.seat)) if view.names[seat]]
        if len(seats) > self._players:
            raise BadInputError(
                f"This encoding is for {self._players} players, and {len(seats)} are playing."
            )
        return seats

    def mask(self, view: View) -> "NDArray[np.int8]":
        """1 for each of `actions` that is legal."""
        import numpy as np

        return np.array([action in view.actions for action, _ in self._moves], np.int8)

    def move(self, view: View, number: int) -> tuple[str, int | None]:
        """What `act` returns for that one of `actions`. An amount is brought within the limits."""
        if hasattr(number, "item"):  # numpy's, or a tensor
            number = number.item()
        if not (isinstance(number, Integral) and 0 <= number < len(self._moves)):
            raise BadInputError(
                f"An action is a number from 0 to {len(self._moves) - 1}, not {shown(number)}."
            )
        action, size = self._moves[int(number)]
        if not size:
            return action, None
        if (share := _SIZES[size]) is None:
            return action, view.max_to
        to = view.bets[view.seat] + view.to_call + round(share * (view.pot + view.to_call))
        return action, max(view.min_to, min(to, view.max_to)) if share else view.min_to
