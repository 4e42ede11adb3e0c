"""Computing a chart's column, and the exact worth of a round from a fresh shoe."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from felt.cards.odds.dealer_totals import Floats, Ints
from felt.cards.odds.draws import Flags
from felt.cards.odds.ranks import ACE, TEN, VALUES, fresh_shoe, without
from felt.games.blackjack.rules import BlackjackRules, Surrender
from felt.games.blackjack.strategy.analyser import SURRENDERED, Hands, SplitHands, natural_value
from felt.games.blackjack.strategy.chart import HARD_TOTALS, SOFT_TOTALS, Column

_CELLS = ("S", "H", "Ds", "Dh", "Rs", "Rh")  # of equals, the first is taken
_ROWS = 44  # a hard total is its own row, and a soft one is 22 further on
_MAX_PASSES = 20
_RARELY = 1e-9  # the weight that decides a cell which the chart's own play never reaches


@lru_cache(maxsize=640)
def best_column(rules: BlackjackRules, up: int) -> Column:
    """Start from standing on everything, and mend each cell until none can be bettered."""
    solver = ColumnSolver(rules, up)
    column = Column(
        dict.fromkeys(HARD_TOTALS, "S"), dict.fromkeys(SOFT_TOTALS, "S"), dict.fromkeys(VALUES, "-")
    )
    for _ in range(_MAX_PASSES):
        if column == (column := solver.improved(column)):
            break
    return replace(column, chart_value=solver.chart_value(column), best_value=solver.best_value())


def _rows(hands: Hands) -> Ints:
    return hands.total + 22 * hands.soft


def _plan(column: Column, hands: Hands) -> tuple[Flags, Flags, Flags]:
    """Where the chart's totals say to hit, to double and to surrender."""
    cells = [part.get(total, "H") for part in (column.hard, column.soft) for total in range(22)]
    hits, doubles, surrenders = _says(tuple(cells)).take(_rows(hands), axis=1)
    return hits, doubles, surrenders


@lru_cache(maxsize=1)  # each split asks in turn
def _says(cells: tuple[str, ...]) -> Flags:
    return np.array([(cell[-1] in "Hh", cell[0] == "D", cell[0] == "R") for cell in cells]).T


class ColumnSolver:
    """Every round that a fresh shoe can deal under one up card."""

    def __init__(self, rules: BlackjackRules, up: int) -> None:
        shoe = without(fresh_shoe(rules.decks), [up])
        self._rules = rules
        self._hands = hands = Hands(rules, (), up, [shoe])
        self._dealt = hands.reach(np.eye(len(hands.total), 1), hands.cards < 2) * (hands.cards == 2)[:, None]
        self._rarely_held = _RARELY * hands.reach(self._dealt, hands.may_hit)
        self._pairs = {card: hands.following[hands.following[0, card - 1], card - 1] for card in VALUES}
        self._natural = hands.following[hands.following[0, ACE - 1], TEN - 1]
        self._may_surrender: Flags = (hands.cards == 2) & hands.may_hit & (rules.surrender is Surrender.LATE)
        self._surrendered: Floats = SURRENDERED * hands.played
        self._splits = {
            card: SplitHands(rules, card, up, without(shoe, [card, card]), rules.max_hands)
            for card in (VALUES if rules.max_hands > 1 else ())
        }

    def best_value(self) -> float:
        """Each hand is played as is best for its very cards."""
        hands = self._hands
        worth = hands.play(hands.stand)[0]
        for allowed, other in (hands.may_double, hands.double), (self._may_surrender, self._surrendered):
            worth = np.where(allowed[:, None], np.maximum(worth, other), worth)
        for card, split in self._splits.items():
            pair = self._pairs[card]
            worth[pair] = max(worth[pair, 0], self._split_worth(card, split.follow(*split.best_plan())[0]))
        return self._round_value(worth)

    def chart_value(self, column: Column) -> float:
        hits, doubles, _ = _plan(column, self._hands)
        worth = self._hands.follow(hits, doubles)[0]
        worth = np.where(self._surrenders(column)[:, None], self._surrendered, worth)
        for card, split in self._split_by(column):
            worth[self._pairs[card]] = self._split_worth(card, split.follow(*_plan(column, split)[:2])[0])
        return self._round_value(worth)

    def improved(self, column: Column) -> Column:
        """Each cell as is best if the others stay, weighing its hands by how often the chart meets them."""
        hands = self._hands
        hits, doubles, _ = _plan(column, hands)
        worth, hit = hands.follow(hits, doubles)
        pairs = list(self._pairs.values())
        by_total = self._dealt.copy()  # the deals that a total's row decides
        by_total[[pair for card, pair in self._pairs.items() if column.pair[card] != "-"]] *= _RARELY
        often = hands.reach(by_total, hands.hitting(hits, doubles) & ~self._surrenders(column))
        often += self._rarely_held
        may_surrender = self._may_surrender.copy()
        may_surrender[pairs] = False
        scores = _scores(hands, often, hit, may_surrender)
        pair_cells, splitting = {}, dict(self._split_by(column))
        for card, pair in self._pairs.items():
            options = {"-": worth[pair, 0]}
            if split := self._splits.get(card):
                plan = _plan(column, split)[:2]
                split_worth, split_hit = split.follow(*plan)
                options["P"] = self._split_worth(card, split_worth)
                if card in splitting:
                    often = split.reach(split.starts * self._dealt[pair], split.hitting(*plan))
                    scores += _scores(split, often, split_hit, np.zeros_like(split.may_hit))
            cell = max(options, key=options.__getitem__)
            if self._may_surrender[pair] and self._surrendered[pair, 0] > options[cell]:
                cell = "Rp" if cell == "P" else "R"
            pair_cells[card] = cell
        cells = [_CELLS[best] for best in scores.argmax(axis=0)]
        hard, soft = {t: cells[t] for t in HARD_TOTALS}, {t: cells[22 + t] for t in SOFT_TOTALS}
        return Column(hard, soft, pair_cells)

    def _surrenders(self, column: Column) -> Flags:
        surrenders = _plan(column, self._hands)[2].copy()
        for card, pair in self._pairs.items():
            surrenders[pair] = column.pair[card][0] == "R"
        return surrenders & self._may_surrender

    def _split_by(self, column: Column) -> Iterator[tuple[int, SplitHands]]:
        return ((card, split) for card, split in self._splits.items() if column.pair[card] == "P")

    def _split_worth(self, card: int, worth: Floats) -> float:
        return self._splits[card].value(worth) + float(self._hands.played[self._pairs[card], 0])

    def _round_value(self, worth: Floats) -> float:
        # A deal that a dealer's natural ends returns nothing, so it needs no term of its own.
        value = worth - 1
        value[self._natural] = natural_value(self._rules, self._hands.natural[self._natural, 0])
        return float((self._dealt * value).sum())


def _scores(hands: Hands, often: Floats, hit: Floats, may_surrender: Flags) -> Floats:
    """What these hands gain over standing, for each of `_CELLS` in each row."""
    hit, double, surrender = (
        (often * (each - hands.stand)).sum(axis=1) for each in (hit, hands.double, SURRENDERED * hands.played)
    )
    plain = [np.zeros_like(hit), hit * hands.may_hit]
    # Supposing the first choice to be refused now and then gives a second choice even to a row of two cards.
    first = [
        otherwise + (1 - _RARELY) * allowed * (choice - otherwise)
        for allowed, choice in ((hands.may_double, double), (may_surrender, surrender))
        for otherwise in plain
    ]
    return np.array([np.bincount(_rows(hands), each, _ROWS) for each in (*plain, *first)])
