"""Sentences for a game that has none of its own, made from its events' names and fields."""

from msgspec.structs import asdict

from felt.base.records import Record
from felt.cards import Card
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.engine.interface.sentences import Who, named

_UNTOLD = {*Moved.__struct_fields__, "owner", "name"}


def tell_plainly(event: Event, who: Who) -> list[str]:
    match event:
        case Turn():
            return [f"It is {who(event.seat)}'s turn."]
        case Settled() if event.net:
            return [f"{who(event.seat)} {'wins' if event.net > 0 else 'loses'} {abs(event.net):,}."]
        case Settled():
            return [f"{who(event.seat)} breaks even."]
        case Dealt():
            hands = [f"{who(hand.seat)} is dealt {_details(hand, who)}." for hand in event.hands]
            rest = _details(event, who, but="hands")
            return [*hands, f"Dealt: {rest}."] if rest else hands
    happened, seat = event.type.replace("_", " "), getattr(event, "seat", None)
    words = happened.capitalize() if seat is None else f"{who(seat)} {happened}"
    late = ", out of time" if isinstance(event, Moved) and event.timed_out else ""
    return [f"{words}: {details}{late}." if (details := _details(event, who)) else f"{words}{late}."]


def _details(record: Record, who: Who, but: str = "") -> str:
    told: list[str] = []
    for name, value in asdict(record).items():
        if name not in _UNTOLD and name != but and (words := _words(value, who)):
            speaks_for_itself = name in ("card", "cards", "hands") and not told
            told.append(words if speaks_for_itself else f"{name.replace('_', ' ')} {words}")
    return ", ".join(told)


def _words(value: object, who: Who) -> str:
    if isinstance(value, tuple | list):
        parting = "; " if value and isinstance(value[0], Record) else " "
        return parting.join(_words(item, who) for item in value)
    if isinstance(value, Record):
        seat = getattr(value, "seat", None)
        return _details(value, who) if seat is None else f"{who(seat)} {_details(value, who)}"
    if isinstance(value, Card):
        return value
    return "" if value is None else named(str(value))
