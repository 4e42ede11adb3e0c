"""A verifier that follows docs/proofs.md, and shares no code with Felt. It reads events as plain JSON."""

import hashlib
import hmac
import itertools

DECK = [rank + suit for suit in "shdc" for rank in "A23456789TJQK"]


def sha(data):
    return hashlib.sha256(data).digest()


def mac(key, message):
    return hmac.new(key, message, hashlib.sha256).digest()


def stream(key, label):
    for n in itertools.count():
        block = mac(key, label.encode("ascii") + n.to_bytes(4, "big"))
        for at in range(0, 32, 2):
            yield 256 * block[at] + block[at + 1]


def draw(words, n):
    return next(word for word in words if word < 65536 - 65536 % n) % n


def shuffle(items, key, label):
    items, words = list(items), stream(key, label)
    for i in reversed(range(1, len(items))):
        j = draw(words, i + 1)
        items[i], items[j] = items[j], items[i]
    return items


def mix_of(root, seeds):
    return mac(root, b"".join(bytes([seat]) + seed for seat, seed in sorted(seeds.items())))


def order_of(secret, mix, size, refills=()):
    """`refills` are the `shuffled` events of a shoe that ran out."""
    cards = shuffle(DECK * (size // 52), secret, "cards")
    order = [cards[slot] for slot in shuffle(range(size), mix, "slots")]
    for event in refills:
        more = order[: event["cards"]] if event["source"] == "discards" else DECK
        order += shuffle(more, mac(secret, mix), f"refill {len(order)}")
    return order


def climb(card, slot, salt, path):
    node = sha(b"\x00" + salt + card.encode("ascii"))
    for sibling in path:
        node = sha(b"\x01" + (sibling + node if slot % 2 else node + sibling))
        slot //= 2
    return node


def cards_of(events):
    """One round's cards in the order of their positions, with those that were hidden at first filled in."""
    dealt = next(event for event in events if event["type"] == "dealt")
    later = {event["seat"]: event["cards"] for event in events if event["type"] == "showed"}
    later |= {h["seat"]: h["cards"] for event in events if event["type"] == "decided" for h in event["hands"]}
    taken = [(hand["seat"], hand["cards"][0]) for hand in dealt["hands"]]
    taken += [(None, card) for card in dealt.get("dealer", [])[:1]]
    for index in range(1, len(dealt["hands"][0]["cards"])):
        taken += [(hand["seat"], hand["cards"][index]) for hand in dealt["hands"]]
    taken += [(None, event["card"]) for event in events if event["type"] == "revealed"]
    for event in events:
        if event["type"] in ("hit", "doubled", "drew", "dealer_drew"):
            taken.append((event.get("seat"), event["card"]))
        elif event["type"] == "turned":
            taken += [(None, card) for card in event["cards"]]
    shown = {seat: iter(cards) for seat, cards in later.items()}
    return [next(shown[seat]) if seat in shown else card for seat, card in taken]


class Shoe:
    def __init__(self, event):
        self.root, self.size, self.promises = (
            bytes.fromhex(event["root"]),
            event["cards"],
            event.get("promises", {}),
        )
        self.seeds, self.withheld, self.refills, self.rounds = {}, [], [], []
        self.sound, self.position, self.dealt = True, 0, False

    def seeded(self, event):
        seed = self.seeds[event["seat"]] = bytes.fromhex(event["seed"])
        self.sound &= not self.dealt and event["root"] == self.root.hex()
        self.sound &= sha(seed).hex() == self.promises.get(str(event["seat"]))

    def deal(self):
        self.dealt, self.mix = True, mix_of(self.root, self.seeds)
        self.sound &= sorted(set(map(int, self.promises)) - set(self.seeds)) == self.withheld

    def retire(self, secret):
        order = order_of(secret, self.mix, self.size, self.refills) if self.dealt else []
        sound = self.sound and sha(secret) == self.root
        return {
            number: "verified" if sound and cards == order[at : at + len(cards)] else "failed"
            for number, at, cards in self.rounds
        }

    def hand(self, events):
        cards, slots = cards_of(events), shuffle(range(52), self.mix, "slots")
        proved = {
            event["position"]
            for event in events
            if event["type"] == "proved"
            and "salt" in event
            and self.root
            == climb(
                cards[event["position"]],
                slots[event["position"]],
                bytes.fromhex(event["salt"]),
                map(bytes.fromhex, event["path"]),
            )
        }
        seen = {position for position, card in enumerate(cards) if card != "??"}
        return "failed" if seen - proved or not self.sound else "verified" if seen else "unproven"


def verdicts(log):
    """For each finished round of a log that starts at its table's first event, what the proofs say."""
    found, shoe, events = {}, None, []
    for event in log:
        kind = event["type"]
        events = [event] if kind == "round_opened" else [*events, event]
        if kind == "shuffled" and event["source"] == "new_shoe":
            shoe = Shoe(event)
        elif kind == "shuffled":
            shoe.refills.append(event)
        elif kind == "seeded":
            shoe.seeded(event)
        elif kind == "withheld":
            shoe.withheld = event["seats"]
        elif kind == "dealt":
            shoe.deal()
            waiting = len(event["hands"])
        elif kind == "settled" and not (waiting := waiting - 1):
            if events[0]["game"] in ("holdem", "omaha"):
                found[event["round"]] = shoe.hand(events)
            else:
                found[event["round"]], cards = "pending", cards_of(events)
                shoe.rounds.append((event["round"], shoe.position, cards))
                shoe.position += len(cards)
        elif kind == "retired" and "secret" in event:
            found |= shoe.retire(bytes.fromhex(event["secret"]))
    return found
