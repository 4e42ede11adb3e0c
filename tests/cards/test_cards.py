from collections import Counter
from itertools import permutations
from random import Random

import pytest

from felt.base.errors import BadInputError
from felt.cards import (
    Card,
    NoShuffle,
    PerfectShuffle,
    RandomShuffle,
    Rank,
    Suit,
    new_deck,
    parse_card,
    parse_cards,
)


@pytest.mark.parametrize("typed", ["Th", "th", "TH", "10h", "10H", "T♥", "10♥", "t♡", "T♥\ufe0f", " Th "])
def test_a_card_reads_the_same_however_it_is_typed(typed):
    card = parse_card(typed)
    assert (card, card.rank, card.suit) == ("Th", Rank.TEN, Suit.HEARTS)


@pytest.mark.parametrize("typed", ["", "1h", "11h", "Tx", "T", "hT", "Thh", "\x1b[2J"])
def test_what_is_no_card_is_refused_in_plain_text(typed):
    with pytest.raises(BadInputError, match="is not a card") as caught:
        parse_card(typed)
    assert str(caught.value).isprintable()


def test_every_card_round_trips():
    assert len(set(new_deck())) == 52
    assert parse_cards(" ".join(new_deck())) == new_deck()


def test_bare_ranks_get_the_suits_that_are_still_free():
    assert parse_cards("A, a As\n10") == ["Ah", "Ad", "As", "Ts"]


@pytest.mark.parametrize("shuffle", [RandomShuffle(), NoShuffle(), PerfectShuffle(3)])
@pytest.mark.parametrize("size", [0, 1, 7, 104])
def test_a_shuffle_keeps_the_cards_and_leaves_its_input_alone(shuffle, size):
    cards = new_deck(2)[:size]
    assert sorted(shuffle.shuffled(cards, Random(1))) == sorted(cards)
    assert cards == new_deck(2)[:size]


def test_eight_faro_out_shuffles_restore_a_deck():
    assert PerfectShuffle(1).shuffled(new_deck(), Random())[:4] == ["As", "Ad", "2s", "2d"]
    assert [n for n in range(1, 10) if PerfectShuffle(n).shuffled(new_deck(), Random()) == new_deck()] == [8]


def test_the_random_shuffle_favours_no_order():
    cards, chance = [Card.ACE_S, Card.TWO_S, Card.THREE_S, Card.FOUR_S], Random(7)
    seen = Counter(tuple(RandomShuffle().shuffled(cards, chance)) for _ in range(24_000))
    chi_squared = sum((seen[order] - 1000) ** 2 / 1000 for order in permutations(cards))
    assert chi_squared < 49.7  # the 99.9th percentile for 23 degrees of freedom
