"""The exact value of each blackjack move, from the cards left.

Where the dealer peeks, a value here counts only the deals in which the dealer has no natural, and is divided
by their chance at the very end. That keeps the player's draws independent of the hole card, and is exact.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import comb, perm

import numpy as np
from numpy.typing import ArrayLike

from felt.cards.odds.dealer_totals import BUST, NATURAL, OUTCOMES, TOTALS, Floats, finishes
from felt.cards.odds.draws import Draws, Flags
from felt.cards.odds.ranks import ACE, RANKS, Hand, Shoe, ShoeError, count
from felt.games.blackjack.events import Action
from felt.games.blackjack.rules import BlackjackRules

SURRENDERED = 0.5


def _returns() -> Floats:
    """By the player's total and the dealer's outcome: 2 for a win, 1 for a push and 0 for a loss."""
    returns = np.zeros((22, OUTCOMES))
    returns[:, :NATURAL] = 1 + np.sign(np.arange(22)[:, None] - np.array(TOTALS))
    returns[:, BUST] = 2
    return returns


class Hands(Draws):
    """What each hand returns against an up card: its value plus the bet, in the deals that are `played`."""

    def __init__(self, rules: BlackjackRules, hand: Hand, up: int, shoes: ArrayLike) -> None:
        super().__init__(hand, shoes)
        distinct, places = self.distinct_shoes()
        dealer = finishes((up,), distinct, rules.hit_soft_17).sum(axis=0).T[places]
        if (dealer.sum(axis=2) < 1 - 1e-9)[self.possible].any():
            raise ShoeError("The shoe has so few cards that it could run out before this round ends.")
        self.natural: Floats = dealer[:, :, NATURAL]
        self.played: Floats = 1 - self.natural * rules.peek
        self.stand: Floats = np.einsum("hso,ho->hs", dealer, _returns()[self.total])
        if rules.any_21_wins:
            self.stand[self.total == 21] = 2 * self.played[self.total == 21]
        self.double: Floats = 2 * self.after_a_card(self.stand) - self.played
        allowed = np.array([[rules.double.allows(t, soft) for soft in (False, True)] for t in range(22)])
        self.may_hit: Flags = self.total < 21
        self.may_double: Flags = self.may_hit & (self.cards == 2) & allowed[self.total, self.soft * 1]

    def follow(self, hits: Flags, doubles: Flags) -> tuple[Floats, Floats]:
        """What each hand returns under a fixed plan, and what hitting it would."""
        stop = np.where((doubles & self.may_double)[:, None], self.double, self.stand)
        return self.play(stop, self.hitting(hits, doubles))

    def hitting(self, hits: Flags, doubles: Flags) -> Flags:
        return hits & self.may_hit & ~(doubles & self.may_double)


class SplitHands(Hands):
    """One hand of a split pair. Shoe 0 has the pair's other card put back; shoe k + 1 lacks k more like it.

    Under a fixed plan, what one hand draws does not change what another is worth. Only the cards that decide
    how many hands there are matter, so a split is a weighted sum over these few shoes.
    """

    def __init__(self, rules: BlackjackRules, card: int, up: int, left: Shoe, most_hands: int) -> None:
        most_hands = 2 if card == ACE and not rules.resplit_aces else most_hands
        removals = min(2 * (most_hands - 2), left[card - 1])
        shoes = np.array(left) - np.outer(np.arange(-1, removals + 1), np.arange(1, 11) == card)
        super().__init__(rules, (card,), up, shoes)
        if card == ACE and not rules.hit_split_aces:
            self.may_hit = np.zeros_like(self.may_hit)
        self.may_double &= self.may_hit & rules.double_after_split
        any_card, other_card = np.zeros((2, removals + 2))
        for pairs, others, unsplittable in _second_cards(most_hands):
            any_card[1:] += unsplittable * _removal_weights(left, card, pairs, others, removals)
            if others:
                other_card[1:] += others * _removal_weights(left, card, pairs, others - 1, removals)
        # How many hands, on average, start with each two cards.
        self.starts: Floats = np.zeros_like(self.stand)
        self.starts[self.following[0]] = self.chances[0] * (
            any_card + np.outer(np.arange(1, 11) != card, other_card)
        )

    def best_plan(self) -> tuple[Flags, Flags]:
        """Where to hit and where to double: as is best for the same cards unsplit."""
        worth, hit = self.play(self.stand)
        return hit[:, 0] > self.stand[:, 0], self.double[:, 0] > worth[:, 0]

    def value(self, worth: Floats) -> float:
        return float((self.starts * (worth - self.played)).sum())


def _second_cards(most_hands: int, pairs: int = 0, others: int = 0) -> Iterator[tuple[int, int, int]]:
    """Each way for second cards to fall: how many pair and are split, how many do not, and the hands left."""
    waiting = 2 + pairs - others
    if not waiting or 2 + pairs == most_hands:
        yield pairs, others, waiting
    else:
        yield from _second_cards(most_hands, pairs + 1, others)
        yield from _second_cards(most_hands, pairs, others + 1)


def _removal_weights(left: Shoe, card: int, pairs: int, others: int, removals: int) -> Floats:
    """Drawing `pairs` of the card and `others` unlike it, as signed chances of drawing only the card."""
    weights = np.zeros(removals + 1)
    for gone in range(pairs, min(pairs + others, removals) + 1):
        chance = perm(left[card - 1], gone) / perm(sum(left), gone)
        weights[gone] = (-1) ** (gone - pairs) * comb(others, gone - pairs) * chance
    return weights


def natural_value(rules: BlackjackRules, dealers_natural: float) -> float:
    wins, staked = rules.blackjack_pays
    return wins / staked * (1 if rules.any_21_wins else 1 - dealers_natural)


@lru_cache(maxsize=4096)
def values(rules: BlackjackRules, hand: Hand, up: int, left: Shoe, most_hands: int) -> dict[str, float]:
    """Of every move, legal or not, in bets. A split may make `most_hands`, and is left out if that is 1."""
    hands = Hands(rules, hand, up, [left])
    if (played := float(hands.played[0, 0])) < 1e-12:
        raise ShoeError(
            f"Under {RANKS[up - 1]}, every card left gives the dealer a natural, so nobody gets a move."
        )
    if len(hand) == 2 and count(hand)[0] == 21:
        return {Action.STAND: natural_value(rules, 0 if rules.peek else float(hands.natural[0, 0]))}
    returns = {Action.STAND: hands.stand, Action.HIT: hands.play(hands.stand)[1], Action.DOUBLE: hands.double}
    found: dict[str, float] = {move: float(each[0, 0]) / played - 1 for move, each in returns.items()}
    if most_hands > 1:
        split = SplitHands(rules, hand[0], up, left, most_hands)
        found[Action.SPLIT] = split.value(split.follow(*split.best_plan())[0]) / played
    return found | {Action.SURRENDER: SURRENDERED - 1}
