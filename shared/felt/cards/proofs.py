"""The hashing behind a provable shuffle, as docs/proofs.md specifies it. Digests come and go as hex."""

import hmac
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import chain, count
from operator import itemgetter
from struct import Struct
from typing import TypeVar

from felt.cards.card import DECK_SIZE, Card, new_deck

T = TypeVar("T")

TREE_DEPTH = 6

_WORDS = Struct(">16H")
_WORD_VALUES = 1 << 16
_LEAVES = 1 << TREE_DEPTH
# Nodes are numbered from the root, which is 1. The children of n are 2n and 2n + 1.
_SIBLINGS = [
    itemgetter(*((_LEAVES + slot) >> height ^ 1 for height in range(TREE_DEPTH))) for slot in range(DECK_SIZE)
]


def digest_of(secret: str) -> str:
    """The promise of a seed, or the root of a shoe whose secret will be revealed."""
    return sha256(bytes.fromhex(secret)).hexdigest()


def mix_of(root: str, seeds: Mapping[int, str]) -> str:
    """All that decides the public permutation. `seeds` is by seat."""
    message = b"".join(bytes([seat]) + bytes.fromhex(seeds[seat]) for seat in sorted(seeds))
    return _mac(root, message).hex()


def _mac(key: str, message: bytes) -> bytes:
    return hmac.digest(bytes.fromhex(key), message, "sha256")


def _blocks(key: str, label: str) -> Callable[[int], bytes]:
    """From n to HMAC(key, label ‖ n). The key is worked in only once."""
    keyed = hmac.new(bytes.fromhex(key), label.encode(), "sha256")

    def block(number: int) -> bytes:
        mac = keyed.copy()
        mac.update(number.to_bytes(4))
        return mac.digest()

    return block


def words(key: str, label: str) -> Iterator[int]:
    """An endless stream of 16-bit numbers."""
    return chain.from_iterable(map(_WORDS.unpack, map(_blocks(key, label), count())))


def below(bound: int, stream: Iterator[int]) -> int:
    """A number from 0 to `bound` - 1. Words that would favour the low ones are passed over."""
    limit = _WORD_VALUES - _WORD_VALUES % bound
    return next(word for word in stream if word < limit) % bound


def shuffled(items: Sequence[T], key: str, label: str) -> list[T]:
    """Fisher-Yates. It draws as `below` does, but calls it only for a word that may be passed over."""
    order, stream, always_fair = list(items), words(key, label), _WORD_VALUES - len(items)
    for last, word in zip(range(len(order) - 1, 0, -1), stream, strict=False):
        other = word % (last + 1) if word < always_fair else below(last + 1, chain([word], stream))
        order[last], order[other] = order[other], order[last]
    return order


def committed_cards(secret: str, size: int) -> list[Card]:
    """The house's own shuffle, by slot. The root binds it before any seed is known."""
    return shuffled(new_deck(size // DECK_SIZE), secret, "cards")


def slots(mix: str, size: int) -> list[int]:
    """The public permutation: the slot that each position of the shoe is dealt from."""
    return shuffled(range(size), mix, "slots")


def shoe_order(secret: str, mix: str, size: int) -> list[Card]:
    return shuffled(committed_cards(secret, size), mix, "slots")


def refill(order: Sequence[Card], discards: int, secret: str, mix: str) -> list[Card]:
    """What goes behind an empty shoe: its first `discards` cards, or a fresh deck if that is none."""
    key = _mac(secret, bytes.fromhex(mix)).hex()
    return shuffled(order[:discards] or new_deck(), key, f"refill {len(order)}")


def picked(options: Sequence[int], mix: str) -> int:
    """A choice that the house must not make, since it knows the cards: who has the first button."""
    return options[below(len(options), words(mix, "pick"))]


class Tree:
    """A Merkle tree of one deck, from which a card can be proved without giving away any other."""

    def __init__(self, secret: str) -> None:
        self.cards = committed_cards(secret, DECK_SIZE)
        self._salts = list(map(_blocks(secret, "salt"), range(DECK_SIZE)))
        nodes = [bytes(32)] * 2 * _LEAVES
        nodes[_LEAVES : _LEAVES + DECK_SIZE] = map(_leaf, self.cards, self._salts)
        for number in range(_LEAVES - 1, 0, -1):
            nodes[number] = _node(nodes[2 * number], nodes[2 * number + 1])
        self._nodes = list(map(bytes.hex, nodes))
        self.root = self._nodes[1]

    def proof(self, slot: int) -> tuple[str, tuple[str, ...]]:
        """A slot's salt, and its siblings from the leaf up."""
        return self._salts[slot].hex(), _SIBLINGS[slot](self._nodes)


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
