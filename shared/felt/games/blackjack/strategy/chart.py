"""A basic strategy chart, as data. `chart_solver` computes it; playing from it needs no numpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from felt.cards.odds.ranks import fresh_shoe
from felt.cards.totals import POINTS
from felt.engine.interface.view import View
from felt.games.blackjack.events import Action, BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules

UP_CARDS = (*range(2, 11), 1)  # in a chart's order, which is also that of its pairs
HARD_TOTALS, SOFT_TOTALS = range(4, 22), range(12, 22)
# Python 3.11 is slow to fetch an enum's member.
_HIT, _STAND, _DOUBLE = Action.HIT, Action.STAND, Action.DOUBLE
_SPLIT, _SURRENDER = Action.SPLIT, Action.SURRENDER
_PLAYING_FIELDS = (
    *("decks", "hit_soft_17", "peek", "blackjack_pays", "double", "double_after_split"),
    *("max_hands", "resplit_aces", "hit_split_aces", "surrender", "any_21_wins"),
)


@dataclass(frozen=True)
class Column:
    """The play against one up card, and what a round is then worth, by the chart and at best.

    A total has H, S, Dh, Ds, Rh or Rs. A pair has P, Rp, R, or - for its total's row without surrender.
    """

    hard: dict[int, str]
    soft: dict[int, str]
    pair: dict[int, str]
    chart_value: float = 0
    best_value: float = 0

    def move(self, turn: BlackjackTurn | View) -> str:
        assert turn.total is not None
        legal, cards = turn.actions, turn.cards
        cell = (self.soft if turn.soft else self.hard)[turn.total]
        own = self.pair[POINTS[cards[0]]] if len(cards) == 2 and POINTS[cards[0]] == POINTS[cards[1]] else ""
        if (own or cell)[0] == "R" and _SURRENDER in legal:
            return _SURRENDER
        if own in ("P", "Rp") and _SPLIT in legal:
            return _SPLIT
        if cell[0] == "D" and _DOUBLE in legal:
            return _DOUBLE
        return _HIT if cell[-1] in "Hh" and _HIT in legal else _STAND


@lru_cache(maxsize=256)
def playing_rules(rules: BlackjackRules) -> BlackjackRules:
    """The same rules without what cannot change a value, so that tables share their analysis."""
    return BlackjackRules(**{field: getattr(rules, field) for field in _PLAYING_FIELDS})


def edge_pct(by_up_card: Sequence[float]) -> float:
    """The house edge, from what a round is worth under each up card, aces first."""
    deck = fresh_shoe(1)
    return -100 * sum(held * value for held, value in zip(deck, by_up_card, strict=True)) / sum(deck)
