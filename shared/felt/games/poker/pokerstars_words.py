"""Names, hands and numbers as the text of PokerStars spells them."""

import re

from felt.cards import Card
from felt.games.poker.ranking import HEIGHTS, BestHand, Category

_RANKS = "Deuce Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"
# Parsers know a line by these, and most look for them anywhere in it.
_KEYWORDS = (
    "PokerStars|Table|Seat|Dealt|Uncalled|Total|Board|Limit|cancelled|cashed|collected|finished|wins|sits|"
    "said|posts|folds|checks|calls|bets|raises|shows|mucks|folded|showed|mucked"
)
_UNSAFE = re.compile(
    rf"[^\w .'!?@+\x80-\U0010ffff-]|[^\S ]|(?<= ) |(?<![A-Za-z0-9])(?=(?:{_KEYWORDS})\b).",
)


def escaped(name: str) -> str:
    """The format cannot quote, so whatever could pass for its own marks or words is written as in a URL.

    That can be undone, and so two names never become one.
    """
    return _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), name)


def described(hand: BestHand) -> str:
    first = hand.cards[0]
    match hand.category:
        case Category.ROYAL_FLUSH:
            return "a Royal Flush"
        case Category.STRAIGHT_FLUSH | Category.STRAIGHT:
            return f"a {hand.category}, {_one(hand.cards[-1])} to {_one(first)}"
        case Category.FOUR_OF_A_KIND | Category.THREE_OF_A_KIND:
            return f"{hand.category}, {_many(first)}"
        case Category.FULL_HOUSE:
            return f"a full house, {_many(first)} full of {_many(hand.cards[3])}"
        case Category.FLUSH:
            return f"a flush, {_one(first)} high"
        case Category.TWO_PAIR:
            return f"two pair, {_many(first)} and {_many(hand.cards[2])}"
        case Category.PAIR:
            return f"a pair of {_many(first)}"
        case Category.HIGH_CARD:
            return f"high card {_one(first)}"


def _one(card: Card) -> str:
    return _RANKS.split()[HEIGHTS[card] - 2]


def _many(card: Card) -> str:
    return "Sixes" if _one(card) == "Six" else f"{_one(card)}s"


def ordinal(place: int) -> str:
    """Of a place at one table, so it is below ten."""
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(place, f"{place}th")


def roman(number: int) -> str:
    """fpdb knows no numeral above C, so 400 is CCCC."""
    numerals = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
    text = ""
    for numeral, value in numerals.items():
        times, number = divmod(number, value)
        text += numeral * times
    return text
