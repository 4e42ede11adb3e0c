"""The 52 cards, and how people write them."""

import re
from collections import Counter
from enum import StrEnum

from felt.base.errors import BadInputError, shown


class Suit(StrEnum):
    SPADES = "s"
    HEARTS = "h"
    DIAMONDS = "d"
    CLUBS = "c"


class Rank(StrEnum):
    ACE = "A"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    NINE = "9"
    TEN = "T"
    JACK = "J"
    QUEEN = "Q"
    KING = "K"


class Card(StrEnum):
    """A card, which is also its two letters: `Card("As") == "As"`. `HIDDEN` has no rank or suit."""

    ACE_S, ACE_H, ACE_D, ACE_C = "As", "Ah", "Ad", "Ac"
    TWO_S, TWO_H, TWO_D, TWO_C = "2s", "2h", "2d", "2c"
    THREE_S, THREE_H, THREE_D, THREE_C = "3s", "3h", "3d", "3c"
    FOUR_S, FOUR_H, FOUR_D, FOUR_C = "4s", "4h", "4d", "4c"
    FIVE_S, FIVE_H, FIVE_D, FIVE_C = "5s", "5h", "5d", "5c"
    SIX_S, SIX_H, SIX_D, SIX_C = "6s", "6h", "6d", "6c"
    SEVEN_S, SEVEN_H, SEVEN_D, SEVEN_C = "7s", "7h", "7d", "7c"
    EIGHT_S, EIGHT_H, EIGHT_D, EIGHT_C = "8s", "8h", "8d", "8c"
    NINE_S, NINE_H, NINE_D, NINE_C = "9s", "9h", "9d", "9c"
    TEN_S, TEN_H, TEN_D, TEN_C = "Ts", "Th", "Td", "Tc"
    JACK_S, JACK_H, JACK_D, JACK_C = "Js", "Jh", "Jd", "Jc"
    QUEEN_S, QUEEN_H, QUEEN_D, QUEEN_C = "Qs", "Qh", "Qd", "Qc"
    KING_S, KING_H, KING_D, KING_C = "Ks", "Kh", "Kd", "Kc"
    HIDDEN = "??"

    @property
    def rank(self) -> Rank:
        return Rank(self[0])

    @property
    def suit(self) -> Suit:
        return Suit(self[1])

    @classmethod
    def _missing_(cls, value: object) -> "Card | None":
        match = _TYPED.fullmatch(value.strip()) if isinstance(value, str) else None
        return cls(_rank(match) + _SUITS[match[2].lower()]) if match and match[2] else None


_SUITS = dict(zip("shdc♠♥♦♣♤♡♢♧", "shdc" * 3, strict=True))
# Phones put a variation selector after a suit symbol.
_TYPED = re.compile(f"(10|[2-9TJQKA])([{''.join(_SUITS)}])?[\ufe0e\ufe0f]?", re.IGNORECASE | re.ASCII)
_DECK = tuple(Card(rank + suit) for suit in Suit for rank in Rank)
DECK_SIZE = len(_DECK)


def _rank(match: re.Match[str]) -> str:
    return "T" if match[1] == "10" else match[1].upper()


def new_deck(decks: int = 1) -> list[Card]:
    """Unshuffled cards: ace to king of spades, hearts, diamonds and clubs, deck after deck."""
    return list(_DECK * decks)


def parse_card(typed: str) -> Card:
    """Read `Th`, `th`, `10h` or `T♥`."""
    try:
        return Card(typed)
    except ValueError:
        raise BadInputError(
            f"{shown(typed)} is not a card; write a rank and a suit, such as As, 10h or 7♦."
        ) from None


def parse_cards(typed: str) -> list[Card]:
    """Read cards parted by spaces or commas. A bare rank gets the suit that it has been given least."""
    words = [(word, _TYPED.fullmatch(word)) for word in re.findall(r"[^\s,;]+", typed)]
    used = Counter(parse_card(word) for word, match in words if not match or match[2])
    cards = []
    for word, match in words:
        if match and not match[2]:
            cards.append(min((Card(_rank(match) + suit) for suit in Suit), key=used.__getitem__))
            used[cards[-1]] += 1
        else:
            cards.append(Card(word))
    return cards
