"""The hashing behind a provable shuffle, as docs/proofs.md specifies it. Digests come and go as hex."""

import hmac
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import chain, count
from struct import Struct

from felt.cards.card import DECK_SIZE, Card, new_deck

TREE_DEPTH = 6

_WORDS = Struct(">16H")
_WORD_VALUES = 1 << 16


def digest_of(secret: str) -> str:
    """The promise of a seed, or the root of a shoe whose secret will be revealed."""
    return sha256(bytes.fromhex(secret)).hexdigest()


def mix_of(root: str, seeds: Mapping[int, str]) -> str:
    """All that decides the public permutation. `seeds` is by seat."""
    message = b"".join(bytes([seat]) + bytes.fromhex(seeds[seat]) for seat in sorted(seeds))
    return _mac(root, message).hex()


def _mac(key: str, message: bytes) -> bytes:
    return hmac.digest(bytes.fromhex(key), message, "sha256")


def words(key: str, label: str) -> Iterator[int]:
    """An endless stream of 16-bit numbers."""
    keyed = hmac.new(bytes.fromhex(key), label.encode(), "sha256")

    def block(number: int) -> tuple[int, ...]:
        mac = keyed.copy()
        mac.update(number.to_bytes(4))
        return _WORDS.unpack(mac.digest())

    return chain.from_iterable(map(block, count()))


def below(bound: int, stream: Iterator[int]) -> int:
    """A number from 0 to `bound` - 1. Words that would favour the low ones are passed over."""
    limit = _WORD_VALUES - _WORD_VALUES % bound
    return next(word for word in stream if word < limit) % bound


def permutation(size: int, key: str, label: str) -> list[int]:
    """Fisher-Yates. It draws as `below` does, without the calls, since every shoe needs two of these."""
    order, bound = list(range(size)), size
    for word in words(key, label):
        if bound < 2:
            break
        if word < _WORD_VALUES - _WORD_VALUES % bound:
            other, bound = word % bound, bound - 1
            order[bound], order[other] = order[other], order[bound]
    return order


def committed_cards(secret: str, size: int) -> list[Card]:
    """The house's own shuffle, by slot. The root binds it before any seed is known."""
    cards = new_deck(size // DECK_SIZE)
    return [cards[index] for index in permutation(size, secret, "cards")]


def slots(mix: str, size: int) -> list[int]:
    """The public permutation: the slot that each position of the shoe is dealt from."""
    return permutation(size, mix, "slots")


def shoe_order(secret: str, mix: str, size: int) -> list[Card]:
    cards = committed_cards(secret, size)
    return [cards[slot] for slot in slots(mix, size)]


def refill(order: Sequence[Card], discards: int, secret: str, mix: str) -> list[Card]:
    """What goes behind an empty shoe: its first `discards` cards, or a fresh deck if that is none."""
    cards = order[:discards] or new_deck()
    key = _mac(secret, bytes.fromhex(mix)).hex()
    return [cards[index] for index in permutation(len(cards), key, f"refill {len(order)}")]


def picked(options: Sequence[int], mix: str) -> int:
    """A choice that the house must not make, since it knows the cards: who has the first button."""
    return options[below(len(options), words(mix, "pick"))]


class Tree:
    """A Merkle tree of one deck, from which a card can be proved without giving away any other."""

    def __init__(self, secret: str) -> None:
        self._secret = secret
        leaves = [
            _leaf(card, self._salt(slot)) for slot, card in enumerate(committed_cards(secret, DECK_SIZE))
        ]
        self._levels = [leaves + [bytes(32)] * (2**TREE_DEPTH - DECK_SIZE)]
        while len(level := self._levels[-1]) > 1:
            self._levels.append([_node(*pair) for pair in zip(level[::2], level[1::2], strict=True)])
        self.root = self._levels.pop()[0].hex()

    def _salt(self, slot: int) -> bytes:
        return _mac(self._secret, b"salt" + slot.to_bytes(4))

    def proof(self, slot: int) -> tuple[str, tuple[str, ...]]:
        """A slot's salt, and its siblings from the leaf up."""
        path = tuple(level[(slot >> height) ^ 1].hex() for height, level in enumerate(self._levels))
        return self._salt(slot).hex(), path


def root_from(card: Card, slot: int, salt: str, path: Sequence[str]) -> str:
    """The root that a proof leads to."""
    node = _leaf(card, bytes.fromhex(salt))
    for height, sibling in enumerate(map(bytes.fromhex, path)):
        node = _node(sibling, node) if slot >> height & 1 else _node(node, sibling)
    return node.hex()


def _leaf(card: Card, salt: bytes) -> bytes:
    return sha256(b"\0" + salt + card.encode()).digest()


def _node(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()
