"""Where a table's cards come from. How far the shoe is dealt is public, and is the table's to know."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Protocol

from felt.base.errors import FeltError
from felt.cards.card import Card, new_deck
from felt.cards.shuffles import Shuffle


class OutOfCardsError(FeltError):
    pass


class Shoe(Protocol):
    def renew(self, shuffle: Shuffle, decks: int) -> None:
        """Start again with whole decks."""

    def extend(self, shuffle: Shuffle, discards: int) -> None:
        """Put the first `discards` cards behind the last one, shuffled; or a fresh deck, if that is none."""

    def card_at(self, position: int) -> Card: ...

    def pick(self, options: Sequence[int]) -> int: ...


class ShuffledShoe:
    """A live table's shoe. `order` is secret."""

    def __init__(self, chance: Random, order: Sequence[Card] = ()) -> None:
        self._chance = chance
        self.order = list(order)

    def renew(self, shuffle: Shuffle, decks: int) -> None:
        self.order = shuffle.shuffled(new_deck(decks), self._chance)

    def extend(self, shuffle: Shuffle, discards: int) -> None:
        self.order += shuffle.shuffled(self.order[:discards] or new_deck(), self._chance)

    def card_at(self, position: int) -> Card:
        return self.order[position]

    def pick(self, options: Sequence[int]) -> int:
        return self._chance.choice(options)


class StackedShoe:
    """Deals the given cards in turn, whatever is shuffled: for replays and scenarios."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._cards = list(cards)
        self.used = 0

    def renew(self, shuffle: Shuffle, decks: int) -> None:
        pass

    def extend(self, shuffle: Shuffle, discards: int) -> None:
        pass

    def card_at(self, position: int) -> Card:
        try:
            card = self._cards[self.used]
        except IndexError:
            raise OutOfCardsError(
                f"The cards ran out after {self.used}; the rules call for another."
            ) from None
        self.used += 1
        return card

    def pick(self, options: Sequence[int]) -> int:
        return options[-1]
