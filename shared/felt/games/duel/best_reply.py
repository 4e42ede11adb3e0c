"""The best reply in a duel. A hand is worth 2 for a win and 1 for a draw."""

from functools import lru_cache

import numpy as np

from felt.cards.odds.dealer_totals import BUST, NATURAL, TOTALS, Floats, finishes
from felt.cards.odds.draws import Draws
from felt.cards.odds.ranks import Hand, count, fresh_shoe, without

_BATCH = 64  # of the first player's hands at a time, to bound memory
_NEVER = 1e-12


@lru_cache(maxsize=4096)
def open_chances(mine: Hand, theirs: Hand, they_are_done: bool) -> dict[str, float]:
    """With all cards face up, against an opponent who replies as well as can be."""
    hands = Draws(mine, [without(fresh_shoe(1), mine + theirs)])
    stand = 1.0 + np.sign(hands.total - count(theirs)[0])
    if not they_are_done:
        contested = np.flatnonzero(hands.possible[:, 0] & (stand > 0))
        for start in range(0, len(contested), _BATCH):
            batch = contested[start : start + _BATCH]
            replies = Draws(theirs, hands.left[batch, 0])
            stand[batch] = 2 - replies.play(1.0 + np.sign(replies.total[:, None] - hands.total[batch]))[0][0]
    return {"stand": float(stand[0]) / 2, "hit": float(hands.play(stand[:, None])[1][0, 0]) / 2}


@lru_cache(maxsize=4096)
def blind_chances(mine: Hand, their_cards: int, stood: bool, done: bool) -> dict[str, float]:
    """Against one who draws to 17, given their moves so far; empty if such a player would not make them.

    Their later moves will be seen too, so each way in which they can end is valued apart. Worth is counted
    from that of a bust, which is a draw where they bust as well.
    """
    hands = Draws(mine, [without(fresh_shoe(1), mine)])
    ends = finishes((), hands.left[:, 0], False) * hands.possible[:, 0]  # by cards less one, outcome and hand
    gains = np.vstack(
        [1 + np.sign(hands.total - np.array([*TOTALS, 21])[:, None]), np.ones(len(hands.total))]
    )
    by_standing = np.array([total < 21 for total in TOTALS] + [False, False]) | (np.arange(7) == NATURAL)
    # An ending is the move at which it comes, and whether that is a stand.
    endings = [(cards - 1, cards, by_standing) for cards in range(2, len(ends) + 1)]
    endings += [(cards - 2, cards, ~by_standing) for cards in range(3, len(ends) + 1)]
    moves = their_cards - 2 + stood
    if stood or done:
        endings = [e for e in endings if e[:2] == (moves, their_cards)]
    else:
        endings = [e for e in endings if e[0] > moves]
    likely = sum(float(ends[cards - 1, outcomes, 0].sum()) for _, cards, outcomes in endings)
    if likely < _NEVER:
        return {}
    busts = sum(float(ends[cards - 1, BUST, 0]) for _, cards, outcomes in endings if outcomes[BUST])
    stand = np.array([(ends[cards - 1] * gains)[outcomes].sum(axis=0) for _, cards, outcomes in endings]).T
    hit = _hitting_blind(hands, stand, np.array([e[0] - moves for e in endings]))
    worth = {"stand": float(stand[0].sum()), "hit": hit}
    return {move: (gain + busts) / likely / 2 for move, gain in worth.items()}


def _hitting_blind(hands: Draws, stand: Floats, hits_until_known: Floats) -> float:
    """`stand` is by hand and ending. Endings that are not yet known must all be played alike."""
    knowing = hands.play(stand)[0]
    hits = (hands.cards - hands.cards[0])[:, None]
    unknown = hits_until_known > hits
    # What comes to light after the next hit is banked now, so that both choices cover the same endings.
    banked = (hands.after_a_card(knowing) * (hits_until_known <= hits + 1) * (unknown | (hits == 0))).sum(1)
    standing, worth = (stand * unknown).sum(axis=1), np.zeros(len(stand))
    for _ in range(hits.max() + 1):
        hit = banked + hands.after_a_card(worth[:, None])[:, 0]
        worth = np.where(hands.total < 21, np.maximum(standing, hit), standing)
    return float(hit[0])
