"""A quick reading of the datagrams that make up nearly all of a busy room's traffic: moves, bets and seeds.

It never refuses. What it does not take goes to `read_request`, which takes over ten times as long, and says
what is wrong. A test holds the two to the same result.
"""

from typing import Annotated

from msgspec import Meta, Struct, json

from felt.base.errors import UNREADABLE
from felt.base.limits import MAX_CHIPS, MAX_COMMAND_ID, MAX_DATAGRAM_BYTES
from felt.messages.kinds import Order
from felt.protocol.requests import Command, moves

_Number = Annotated[int, Meta(ge=0, le=MAX_COMMAND_ID)]
_Amount = Annotated[int, Meta(ge=0, le=MAX_CHIPS)]
_Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]


class _Usual(Struct, forbid_unknown_fields=True, gc=False):
    op: str
    token: str
    id: _Number
    round: _Number | None = None
    bet: _Amount | None = None
    turn: _Number | None = None
    to: _Amount | None = None
    root: _Hash | None = None
    seed: _Hash | None = None
    promise: _Hash | None = None


_decode = json.Decoder(_Usual).decode


def read_usual(data: bytes) -> tuple[str, Order] | None:
    """The token and the order."""
    try:
        sent = _decode(data)
    except UNREADABLE:
        return None
    is_whole = (
        (sent.op in moves() and sent.turn is not None)
        or (sent.op == "ready" and sent.round is not None)
        or sent.op == "seed"
    )
    if not is_whole or len(data) > MAX_DATAGRAM_BYTES:
        return None
    return sent.token, Order(
        op=sent.op,
        id=sent.id,
        round=sent.round,
        bet=sent.bet,
        turn=sent.turn,
        to=sent.to,
        root=sent.root,
        seed=sent.seed,
        promise=sent.promise,
    )


def order_in(command: Command) -> Order:
    """The same for a command that `read_request` has read."""
    return Order(**{name: value for name, value in vars(command).items() if name != "token"})
