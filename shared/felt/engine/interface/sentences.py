"""Sentences that know their names from their cards, since a player may be called As."""

import re
from collections.abc import Callable, Iterator

from felt.base.errors import printable
from felt.cards import Card

Who = Callable[[int], str]  # the name of whoever has a seat

_FENCE = "\0"  # on each side of a name; `printable` lets none into one
_CARD = re.compile(r"\b([2-9TJQKA][shdc])\b")
_SUIT_SIGNS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}


def named(name: str) -> str:
    """A name, for a text that `sentence` will read."""
    return f"{_FENCE}{printable(name)}{_FENCE}"


def face(card: str) -> str:
    return card[0].replace("T", "10") + _SUIT_SIGNS[card[1]]


class Sentence(str):
    """Plain text to whoever wants no more."""

    source: str

    @property
    def names(self) -> list[str]:
        return self.source.split(_FENCE)[1::2]

    def parts(self) -> Iterator[str | Card]:
        for index, piece in enumerate(self.source.split(_FENCE)):
            if index % 2:
                yield piece
            else:
                yield from (Card(part) if at % 2 else part for at, part in enumerate(_CARD.split(piece)))

    def after(self, heading: str) -> "Sentence":
        """Nothing in `heading` is a card."""
        return sentence(named(heading) + self.source)

    def with_suit_signs(self) -> "Sentence":
        """Its cards are written as 10♥."""
        signed = Sentence("".join(face(part) if isinstance(part, Card) else part for part in self.parts()))
        signed.source = self.source
        return signed


def sentence(source: str) -> Sentence:
    """Whatever looks like a card is one, unless it came through `named`."""
    made = Sentence(source.replace(_FENCE, ""))
    made.source = source
    return made
