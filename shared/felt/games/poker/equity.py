"""What hands that are face up can expect of a pot, with cards still to come. For hold'em and Omaha."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from math import comb
from random import Random

from felt.base.errors import BadInputError
from felt.cards import Card
from felt.games.poker.ranking import IDS, _check, evaluator, omaha_evaluator

# Boards times hands. It is enough for every turn and river, so boards are sampled only before the flop.
RANKINGS = 16_000


def equities(
    hands: Mapping[int, Sequence[Card]],
    board: Sequence[Card],
    pots: Sequence[Collection[int]],
    rankings: int = RANKINGS,
) -> list[dict[int, float]]:
    """For each pot, given as the seats that contest it, the part that each of them wins on average.

    `hands` is by seat, and none of their cards can come. A tie counts as its share. The result is exact if
    ranking every hand on every board takes at most `rankings`. Else it is from a sample of boards, which is
    always the same for the same cards, whichever seats hold them.
    """
    known = [*board, *(card for hand in hands.values() for card in hand)]
    _check(known)
    if {len(hand) for hand in hands.values()} not in ({2}, {4}) or len(board) > 5:
        raise BadInputError("Hands are all of two cards or all of four, and a board has at most five.")
    holes, dealt = [[IDS[card] for card in hand] for hand in hands.values()], [IDS[card] for card in board]
    evaluate = evaluator() if len(holes[0]) == 2 else omaha_evaluator()
    unseen = sorted(number for card, number in IDS.items() if card not in known)
    won, boards = [dict.fromkeys(pot, 0.0) for pot in pots], 0
    orders: Counter[tuple[int, ...]] = Counter()
    for rest in _run_outs(unseen, 5 - len(board), max(1, rankings // len(holes))):
        places = [evaluate(*dealt, *rest, *hole) for hole in holes]
        orders[tuple(map(sorted(places).index, places))] += 1
        boards += 1
    for order, count in orders.items():
        place = dict(zip(hands, order, strict=True))
        for shares in won:
            best = min(place[seat] for seat in shares)
            winners = [seat for seat in shares if place[seat] == best]
            for seat in winners:
                shares[seat] += count / len(winners)
    return [{seat: wins / boards for seat, wins in shares.items()} for shares in won]


def _run_outs(unseen: list[int], to_come: int, most: int) -> Iterable[Sequence[int]]:
    if comb(len(unseen), to_come) <= most:
        return combinations(unseen, to_come)
    return islice(_sampled(unseen, to_come), most)


def _sampled(deck: list[int], to_come: int) -> Iterator[list[int]]:
    """Each shuffle is dealt right through, so that every card comes about equally often."""
    chance = Random(bytes(deck))
    while True:
        chance.shuffle(deck)
        for at in range(0, len(deck) - to_come + 1, to_come):
            yield deck[at : at + to_come]
