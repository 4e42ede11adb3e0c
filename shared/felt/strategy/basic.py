"""Basic strategy for any blackjack rules: the best move by total and up card, computed from a fresh shoe.

A row of the chart averages over the two-card hands that make its total. The player's draws are exact. The
dealer's chances take each card's removal as independent of the others', and a split is valued as two hands
without resplitting; that keeps a column quick. Cards are their points, an ace 1.
"""

from collections.abc import Iterator
from functools import lru_cache

from felt.games.blackjack.events import Action, BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules
from felt.games.totals import POINTS
from felt.strategy.advice import Advice

_Cards = tuple[int, ...]
_VALUES = range(1, 11)
_BUST, _NATURAL = 5, 6  # places in the dealer's chances, after the totals 17 to 21
_VERBS = {
    Action.HIT: "hitting",
    Action.STAND: "standing",
    Action.DOUBLE: "doubling",
    Action.SPLIT: "splitting",
    Action.SURRENDER: "surrendering",
}


def advise(rules: BlackjackRules, turn: BlackjackTurn) -> Advice:
    if Action.DECLINE in turn.actions:
        return Advice(Action.DECLINE, "Decline: insurance pays 2 to 1, and fewer than 1 card in 3 is a ten.")
    column = _column(rules, POINTS[turn.up])
    if Action.SPLIT in turn.actions:
        values = column.pair_values(POINTS[turn.cards[0]])
    else:
        values = column.total_values(turn.total, turn.soft)
    best, second, *_ = sorted(map(Action, turn.actions), key=values.__getitem__, reverse=True)
    return Advice(
        best,
        f"{best.capitalize()}: that returns about {values[best]:+.2f} of the bet, "
        f"against {values[second]:+.2f} for {_VERBS[second]}.",
    )


def study(rules: BlackjackRules) -> None:
    """Do the slow part of the work now, so that later advice is quick."""
    for up in _VALUES:
        _column(rules, up).total_values(4, soft=False)


def _count(cards: _Cards) -> tuple[int, bool]:
    hard = sum(cards)
    return (hard + 10, True) if hard <= 11 and 1 in cards else (hard, False)


def _with(cards: _Cards, card: int) -> _Cards:
    return tuple(sorted((*cards, card)))


def _dealer_chances(shoe: dict[int, int], up: int, hit_soft_17: bool) -> list[float]:
    chances, size = [0.0] * 7, sum(shoe.values())
    drawing: dict[_Cards, float] = {(): 1.0}
    while drawing:
        following: dict[_Cards, float] = {}
        for drawn, chance in drawing.items():
            hard, ace, each = up + sum(drawn), up == 1 or 1 in drawn, chance / (size - len(drawn))
            for card in _VALUES:
                share = each * max(0, shoe[card] - drawn.count(card))
                soft = (ace or card == 1) and hard + card <= 11
                points = hard + card + 10 * soft
                if points < 17 or (points == 17 and soft and hit_soft_17):
                    hand = _with(drawn, card)
                    following[hand] = following.get(hand, 0) + share
                else:
                    chances[_NATURAL if points == 21 and not drawn else min(points - 17, _BUST)] += share
        drawing = following
    return chances


class _Column:
    """The value of each move against one up card, in bets. `gone` is cards in the player's other hand."""

    def __init__(self, rules: BlackjackRules, up: int) -> None:
        self._rules = rules
        self._shoe = {card: rules.decks * (16 if card == 10 else 4) - (card == up) for card in _VALUES}
        self._size = sum(self._shoe.values())
        self._not_in_hole = {1: 10, 10: 1}.get(up) if rules.peek else None
        self._dealer = self._dealer_without(0, up)
        self._shifts = {
            card: [a - b for a, b in zip(self._dealer_without(card, up), self._dealer, strict=True)]
            for card in _VALUES
        }
        self._best: dict[tuple[_Cards, _Cards], float] = {}

    def _dealer_without(self, removed: int, up: int) -> list[float]:
        shoe = {card: left - (card == removed) for card, left in self._shoe.items()}
        chances = _dealer_chances(shoe, up, self._rules.hit_soft_17)
        if self._rules.peek:
            return [chance / (1 - chances[_NATURAL]) for chance in chances[:_NATURAL]] + [0.0]
        return chances

    def total_values(self, total: int, soft: bool) -> dict[Action, float]:
        hands = [(a, b) for a in _VALUES for b in range(a, 11) if _count((a, b)) == (total, soft)]
        hands = [hand for hand in hands if hand[0] != hand[1]] or hands
        weights = [self._shoe[a] * self._shoe[b] for a, b in hands]
        rows = [self._values(hand) for hand in hands]
        return {
            action: sum(weight * row[action] for weight, row in zip(weights, rows, strict=True))
            / sum(weights)
            for action in rows[0]
        }

    def pair_values(self, card: int) -> dict[Action, float]:
        one = (card,)
        half = sum(chance * self._after_split(card, hand) for hand, chance in self._draws(one, one))
        return self._values((card, card)) | {Action.SPLIT: 2 * half}

    def _values(self, hand: _Cards) -> dict[Action, float]:
        return {
            Action.STAND: self._stand(hand, ()),
            Action.HIT: self._hit(hand, ()),
            Action.DOUBLE: self._double(hand, ()),
            Action.SURRENDER: -0.5,
        }

    def _after_split(self, card: int, hand: _Cards) -> float:
        rules, gone = self._rules, (card,)
        points, soft = _count(hand)
        if points == 21 or (card == 1 and not rules.hit_split_aces):
            return self._stand(hand, gone)
        if rules.double_after_split and rules.double.allows(points, soft):
            return max(self._play_on(hand, gone), self._double(hand, gone))
        return self._play_on(hand, gone)

    def _draws(self, hand: _Cards, gone: _Cards) -> Iterator[tuple[_Cards, float]]:
        seen, barred = hand + gone, self._not_in_hole
        size = self._size - len(seen)
        holes = size - (self._shoe[barred] - seen.count(barred) if barred else 0)
        for card in _VALUES:
            left = self._shoe[card] - seen.count(card)
            if left > 0:
                yield _with(hand, card), (left if card == barred else left - left / holes) / (size - 1)

    def _stand(self, hand: _Cards, gone: _Cards) -> float:
        points = _count(hand)[0]
        if points > 21:
            return -1
        if points == 21 and self._rules.any_21_wins:
            return 1
        chances = [
            sum(terms)
            for terms in zip(self._dealer, *map(self._shifts.__getitem__, hand + gone), strict=True)
        ]
        beaten = sum(chances[: max(0, points - 17)]) + chances[_BUST]
        tied = chances[points - 17] if points >= 17 else 0
        return 2 * beaten + tied - 1

    def _hit(self, hand: _Cards, gone: _Cards) -> float:
        return sum(chance * self._play_on(more, gone) for more, chance in self._draws(hand, gone))

    def _double(self, hand: _Cards, gone: _Cards) -> float:
        return 2 * sum(chance * self._stand(more, gone) for more, chance in self._draws(hand, gone))

    def _play_on(self, hand: _Cards, gone: _Cards) -> float:
        if sum(hand) > 21:
            return -1
        if (hand, gone) not in self._best:
            stand = self._stand(hand, gone)
            done = sum(hand) >= 18 or _count(hand)[0] == 21  # no rules make hitting a hard 18 worth it
            self._best[hand, gone] = stand if done else max(stand, self._hit(hand, gone))
        return self._best[hand, gone]


_column = lru_cache(maxsize=50)(_Column)
