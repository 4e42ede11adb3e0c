from itertools import combinations
from random import Random

from felt.cards import new_deck
from felt.games.poker.ranking import HEIGHTS, IDS, Category, best_hand, place


def test_the_best_five_are_the_first_that_rank_as_all_the_cards_do():
    """Logs hold them, so neither the choice between equal cards nor their order may ever change."""
    chance, categories = Random(1), set()
    for _ in range(1500):
        ranks = chance.choice(["A23456789TJQK", "A23456", "9TJQKA", "27K"])
        suits = "shdc" if len(ranks) < 4 else chance.choice(["shdc", "sh"])
        deck = [card for card in new_deck() if card.rank in ranks and card.suit in suits]
        cards = chance.sample(deck, chance.randint(5, 7))
        five = next(five for five in combinations(cards, 5) if place(five) == place(cards))
        heights = [HEIGHTS[card] for card in five]
        five = sorted(five, key=lambda card: (heights.count(HEIGHTS[card]), IDS[card]), reverse=True)
        best = best_hand(cards)
        assert list(best.cards) == (five[1:] + five[:1] if sorted(heights) == [2, 3, 4, 5, 14] else five)
        categories.add(best.category)
    assert categories == set(Category)
