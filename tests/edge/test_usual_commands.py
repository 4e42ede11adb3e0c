import json
from random import Random

import pytest

from felt.base.limits import MAX_CHIPS, MAX_COMMAND_ID, MAX_DATAGRAM_BYTES
from felt.protocol.requests import models, read_request
from felt_edge.usual_commands import order_in, read_usual

HASH = "0a" * 32
USUAL = [
    {"op": "hit", "token": "t", "id": 7, "turn": 41},
    {"op": "raise", "token": "t", "id": 7, "turn": 41, "to": 30},
    {"op": "ready", "token": "t", "id": 7, "round": 3, "bet": 10},
    {"op": "seed", "token": "t", "id": 7, "root": HASH, "seed": HASH, "promise": HASH},
]
FIELDS = ["op", "token", "id", "round", "bet", "turn", "to", "root", "seed", "promise", "chips", "v", "text"]
VALUES = [
    None,
    True,
    0,
    -1,
    1.0,
    "1",
    [],
    "\ud800",
    HASH,
    HASH.upper(),
    f"{HASH}\n",
    "t" * MAX_DATAGRAM_BYTES,
]
VALUES += [MAX_CHIPS, MAX_CHIPS + 1, MAX_COMMAND_ID, MAX_COMMAND_ID + 1]


@pytest.mark.parametrize("fields", USUAL, ids=lambda fields: fields["op"])
def test_moves_bets_and_seeds_are_read_quickly(fields):
    data = json.dumps(fields).encode()
    assert read_usual(data) == ("t", order_in(read_request(data)))


def test_whatever_is_read_quickly_is_what_the_full_reading_gives():
    chance, taken = Random(1), 0
    for _ in range(20_000):
        fields = chance.choice(USUAL) | {"op": chance.choice(list(models()))} if chance.random() < 0.5 else {}
        pairs = list((fields or chance.choice(USUAL)).items())
        if chance.random() < 0.3:
            pairs.remove(chance.choice(pairs))
        pairs += [(chance.choice(FIELDS), chance.choice(VALUES)) for _ in range(chance.randrange(3))]
        data = b"{%s}" % ",".join(json.dumps(dict([pair]))[1:-1] for pair in pairs).encode()
        if usual := read_usual(data):
            command, taken = read_request(data), taken + 1
            assert usual == (command.token, order_in(command)), data
    assert 2000 < taken < 18_000
