"""Reading a hand or a shoe that someone has typed."""

import re
from collections.abc import Iterable
from numbers import Integral

from felt.base.errors import BadInputError, shown
from felt.cards import Card, parse_cards
from felt.cards.odds.ranks import RANKS, TEN, Hand, Shoe
from felt.cards.totals import POINTS

_ALL_RANKS = RANKS + "JQK"
_MAX_OF_A_RANK = 100_000
_MAX_TYPED_CHARACTERS = 200


def read_cards(cards: str | Iterable[str]) -> Hand:
    """From `"T 6"`, `"T6"`, `"10h, 6♠"` or a sequence of cards."""
    typed = cards if isinstance(cards, str) else " ".join(cards)
    if len(typed) > _MAX_TYPED_CHARACTERS:
        raise BadInputError(f"{shown(typed)} is more cards than a hand can hold.")
    if set(ranks := typed.strip().upper().replace("10", "T")) <= set(_ALL_RANKS):
        typed = " ".join(ranks)
    if Card.HIDDEN in (read := parse_cards(typed)):
        raise BadInputError(f"{shown(Card.HIDDEN)} is a card face down, which has no value to work from.")
    return tuple(POINTS[card] for card in read)


def parse_shoe(typed: str) -> Shoe:
    """From `A=24,2=24,T=96`."""
    counts = []
    for part in re.split(r"[\s,;]+", "=".join(side.strip() for side in typed.replace(":", "=").split("="))):
        if match := re.fullmatch(r"([^=]+)=(-?[0-9]{1,20})", part):
            counts.append((match[1], int(match[2])))
        elif part:
            raise BadInputError(f"{shown(part)} does not count a rank; write the shoe as A=24,2=24,T=96.")
    return read_shoe(counts)


def read_shoe(counts: Iterable[tuple[str, int]]) -> Shoe:
    """A rank that is not named has no cards. Tens, jacks, queens and kings add up."""
    shoe = [0] * len(RANKS)
    named: set[str] = set()
    for typed, held in counts:
        if (rank := str(typed).strip().upper().replace("10", "T")) not in list(_ALL_RANKS):
            raise BadInputError(f"{shown(typed)} is not a rank; the ranks are {', '.join(RANKS)}.")
        if rank in named:
            raise BadInputError(f"The shoe counts rank {rank} twice.")
        if not isinstance(held, Integral) or not 0 <= held <= _MAX_OF_A_RANK:
            raise BadInputError(
                f"A shoe holds 0 to {_MAX_OF_A_RANK:,} cards of rank {rank}, not {shown(held)}."
            )
        named.add(rank)
        shoe[min(_ALL_RANKS.index(rank), TEN - 1)] += int(held)
    return tuple(shoe)
