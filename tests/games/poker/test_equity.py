from itertools import combinations

import pytest

from felt.base.errors import BadInputError
from felt.cards import new_deck, parse_cards
from felt.games.poker.equity import equities
from felt.games.poker.ranking import place, playable


def by_seat(*hands):
    return dict(enumerate(map(parse_cards, hands)))


def counted(hands, board, pot):
    """By the ranking that settles real hands."""
    unseen = set(new_deck()) - {*board, *(card for hand in hands.values() for card in hand)}
    rests, won = list(combinations(unseen, 5 - len(board))), dict.fromkeys(pot, 0)
    for rest in rests:
        places = {seat: place(playable(hands[seat], [*board, *rest])) for seat in pot}
        winners = [seat for seat in pot if places[seat] == min(places.values())]
        for seat in winners:
            won[seat] += 1 / len(winners) / len(rests)
    return won


@pytest.mark.parametrize(
    ("hands", "board"),
    [
        (("As Ah", "Kd Qd", "Ks Qh"), "Jd Td 2c"),
        (("As Ah 3c 4c", "Kd Qd 9s 9h", "Ks Qh 5d 6h"), "Jd Td 2c 7s"),
        (("As Ah", "Kd Qd", "Ks Qh"), "Jd Td 2c 9s 3h"),
    ],
)
def test_from_the_flop_on_each_pot_is_shared_exactly_among_those_who_contest_it(hands, board):
    hands, board, pots = by_seat(*hands), parse_cards(board), [(0, 1, 2), (1, 2), (2,)]
    assert equities(hands, board, pots) == [pytest.approx(counted(hands, board, pot)) for pot in pots]


def test_a_flush_draw_on_the_turn_has_its_outs_but_those_that_fill_a_set():
    (pot,) = equities(by_seat("Js Jh", "Ad 5d"), parse_cards("Jd 8d 2c 7s"), [(0, 1)])
    assert pot[1] == pytest.approx(7 / 44)


def test_before_the_flop_the_sample_is_near_the_truth_and_the_same_from_either_seat():
    (one,), (other,) = (
        equities(by_seat(*hands), [], [(0, 1)]) for hands in (("As Ah", "Kd Kc"), ("Kc Kd", "Ah As"))
    )
    assert (one[0], one[1]) == (other[1], other[0])
    assert one[0] == pytest.approx(0.8126, abs=0.015)  # of all 1,712,304 boards


@pytest.mark.parametrize("hands", [("As Ah", "As Kd"), ("As Ah", "Kd Kc Qd Qc"), ()])
def test_cards_that_no_deal_gives_are_refused(hands):
    with pytest.raises(BadInputError):
        equities(by_seat(*hands), [], [(0, 1)])
