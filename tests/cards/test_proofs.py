import re
from collections import Counter
from itertools import islice
from math import sqrt
from pathlib import Path
from random import Random

import pytest

from felt.cards import new_deck, proofs
from felt.cards.provable import ProvableShoe
from support import second_verifier as second

SECRET, SEEDS = bytes(range(32)).hex(), {0: "aa" * 32, 3: "bb" * 32}
SHUFFLES = 5200
SIGMAS = 4  # a fair shuffle strays so far once in 16,000 seeds


def documented():
    page = (Path(__file__).parents[2] / "docs" / "proofs.md").read_text().partition("## Test vectors")[2]
    return dict(re.findall(r"^\| (.+?) \| `(.+)` \|$", page, re.MULTILINE))


def words(items, count=8):
    return " ".join(map(str, islice(items, count)))


def test_the_vectors_in_the_docs_are_what_felt_computes():
    root, tree = proofs.digest_of(SECRET), proofs.Tree(SECRET)
    mix, tree_mix = proofs.mix_of(root, SEEDS), proofs.mix_of(tree.root, SEEDS)
    order, slot = proofs.shoe_order(SECRET, mix, 52), proofs.slots(tree_mix, 52)[0]
    assert documented() == {
        "seat 0's promise": proofs.digest_of(SEEDS[0]),
        'stream of the secret and "cards"': words(proofs.words(SECRET, "cards"), 4),
        "committed cards": words(proofs.committed_cards(SECRET, 52)),
        "root": root,
        "mix": mix,
        "mix with no seeds": proofs.mix_of(root, {}),
        "slots": words(proofs.slots(mix, 52)),
        "cards as dealt": words(order),
        "cards as dealt from six decks": words(proofs.shoe_order(SECRET, mix, 312)),
        "refill with 40 discards": words(proofs.refill(order, 40, SECRET, mix)),
        "hold'em root": tree.root,
        "hold'em mix": tree_mix,
        "first button": str(proofs.picked([0, 3], tree_mix)),
        "slot and card at position 0": f"{slot} {proofs.shoe_order(SECRET, tree_mix, 52)[0]}",
        "its salt": tree.proof(slot)[0],
        "its path": words(tree.proof(slot)[1]),
    }


def test_the_second_verifier_gets_the_same_vectors():
    vectors, secret = documented(), bytes.fromhex(SECRET)
    mix = second.mix_of(second.sha(secret), {seat: bytes.fromhex(seed) for seat, seed in SEEDS.items()})
    order = second.order_of(secret, mix, 52, [{"source": "discards", "cards": 40}])
    assert mix.hex() == vectors["mix"]
    assert (words(order), words(order[52:])) == (
        vectors["cards as dealt"],
        vectors["refill with 40 discards"],
    )
    path = map(bytes.fromhex, vectors["its path"].split())
    assert second.climb("Kh", 2, bytes.fromhex(vectors["its salt"]), path).hex() == vectors["hold'em root"]


@pytest.mark.parametrize("bound", [1, 3, 52, 311, 416])
def test_every_number_below_a_bound_has_as_many_words_as_any_other(bound):
    stream, counts = iter(range(65535, -1, -1)), Counter()
    for _ in range(65536 - 65536 % bound):
        counts[proofs.below(bound, stream)] += 1
    assert counts == dict.fromkeys(range(bound), 65536 // bound)


def test_a_proof_holds_for_its_own_card_and_slot_alone():
    tree, cards = proofs.Tree(SECRET), proofs.committed_cards(SECRET, 52)
    assert len({tree.proof(slot)[0] for slot in range(52)}) == 52
    for slot, card in enumerate(cards):
        proof = tree.proof(slot)
        assert [other for other in new_deck() if proofs.root_from(other, slot, *proof) == tree.root] == [card]
        assert [other for other in range(64) if proofs.root_from(card, other, *proof) == tree.root] == [slot]


def from_fresh_secrets(chance):
    """No player gives a seed."""
    shoe = ProvableShoe(chance)
    shoe.stir(proofs.mix_of(shoe.commit(52, by_card=False), {}))
    return [shoe.card_at(position) for position in range(52)]


def from_one_players_seeds(chance):
    """The house always uses the same secret, and so does the other player."""
    mix = proofs.mix_of(proofs.digest_of(SECRET), SEEDS | {3: chance.randbytes(32).hex()})
    return proofs.shoe_order(SECRET, mix, 52)


def sigmas_from_fair(deal):
    """Chi-squared of card by position. Over whole permutations it is 52/51 times one of 51 by 51 degrees."""
    chance, expected, degrees = Random(9), SHUFFLES / 52, 51 * 51
    counts = Counter(cell for _ in range(SHUFFLES) for cell in enumerate(deal(chance)))
    cells = [counts[position, card] for position in range(52) for card in new_deck()]
    statistic = sum((count - expected) ** 2 / expected for count in cells) * 51 / 52
    return (statistic - degrees) / sqrt(2 * degrees)


@pytest.mark.parametrize("deal", [from_fresh_secrets, from_one_players_seeds])
def test_every_card_is_as_likely_at_every_position(deal):
    assert abs(sigmas_from_fair(deal)) < SIGMAS


@pytest.mark.parametrize(
    "biased",
    [
        pytest.param(lambda bound, stream: next(stream) % 52, id="swapping with any card"),
        pytest.param(lambda bound, stream: next(stream) % (bound - 1), id="never leaving a card in place"),
        pytest.param(lambda bound, stream: next(stream) % 64 % bound, id="six bits with no rejection"),
    ],
)
def test_the_same_test_fails_a_biased_shuffle(biased, monkeypatch):
    def shuffled(items, key, label):
        order, stream = list(items), proofs.words(key, label)
        for last in range(len(order) - 1, 0, -1):
            other = biased(last + 1, stream)
            order[last], order[other] = order[other], order[last]
        return order

    monkeypatch.setattr(proofs, "shuffled", shuffled)
    assert sigmas_from_fair(from_one_players_seeds) > SIGMAS
