"""How a game says where the cards in its events come from, and who may see them.

The owner of a secret is the name in the `owner` field beside it. A secret with no owner is the house's.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, cast, get_args, get_origin, get_type_hints

from msgspec.structs import replace

from felt.base.records import Record
from felt.cards import Card

T = TypeVar("T")


class Marking(Enum):
    FACE_UP = auto()
    FACE_DOWN = auto()
    REVEALED = auto()
    DISCARDED = auto()
    SECRET = auto()
    PUBLIC = auto()


FaceUp = Annotated[T, Marking.FACE_UP]  # taken from the deck in this event, for all to see
FaceDown = Annotated[T, Marking.FACE_DOWN]  # taken from the deck in this event, for its owner alone
Revealed = Annotated[T, Marking.REVEALED]  # dealt face down earlier, and now shown to all
Discarded = Annotated[T, Marking.DISCARDED]  # given up face down, so that it leaves its owner's hand
Secret = Annotated[T, Marking.SECRET]  # anything else that only its owner may see, such as a hand's total
Public = Annotated[T, Marking.PUBLIC]  # cards that all have seen already

DRAWN = (Marking.FACE_UP, Marking.FACE_DOWN)
_HIDDEN = (Marking.FACE_DOWN, Marking.DISCARDED, Marking.SECRET)
_PLAIN_TYPES = (int, float, str, NoneType, Record, tuple)  # in which no card can hide


class MarkedCard(NamedTuple):
    card: Card
    marking: Marking
    seat: int | None
    owner: str | None


def _types_in(hint: Any) -> list[type]:
    """Of `tuple[Card, ...] | None`: tuple, Card and NoneType."""
    outer = get_origin(hint) or hint
    inner = [kind for argument in get_args(hint) for kind in _types_in(argument)]
    return [outer, *inner] if isinstance(outer, type) and outer not in (Annotated, UnionType) else inner


def _fields(kind: type[Record]) -> Iterator[tuple[str, Marking | None, list[type]]]:
    hints = get_type_hints(kind, include_extras=True)
    for name in kind.__struct_fields__:
        marking = next((note for note in get_args(hints[name]) if isinstance(note, Marking)), None)
        yield name, marking, _types_in(hints[name])


@cache
def marked_fields(kind: type[Record]) -> dict[str, Marking | None]:
    """Those with a marking, and, with None, those that hold records which have one."""
    return {
        name: marking
        for name, marking, types in _fields(kind)
        if marking or any(issubclass(inner, Record) and marked_fields(inner) for inner in types)
    }


def check_markings(kind: type[Record]) -> None:
    """Raises TypeError, so that a field which was forgotten stops the game from loading and leaks nothing."""
    for name, marking, types in _fields(kind):
        field, records = f"{kind.__name__}.{name}", [inner for inner in types if issubclass(inner, Record)]
        if Card in types and not marking:
            raise TypeError(
                f"{field} holds cards: wrap its type in FaceUp, FaceDown, Revealed, Secret or Public"
            )
        if not all(issubclass(inner, _PLAIN_TYPES) for inner in types):
            raise TypeError(f"{field} may hold only numbers, text, cards, records and tuples of them")
        if marking and records:
            raise TypeError(f"{field} holds records, so the markings belong on their own fields")
        if marking in _HIDDEN and Card not in types and NoneType not in types:
            raise TypeError(f"{field} is None to all but its owner, so add '| None = None' to its type")
        for record in records:
            check_markings(record)


def _items(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple | list):
        for item in value:
            yield from _items(item)
    elif value is not None:
        yield value


def marked_cards(record: Record, seat: int | None = None) -> Iterator[MarkedCard]:
    """In the order of the fields."""
    seat = getattr(record, "seat", seat)
    for name, marking in marked_fields(type(record)).items():
        for item in _items(getattr(record, name)):
            if marking is None:
                yield from marked_cards(item, seat)
            elif isinstance(item, Card):
                yield MarkedCard(item, marking, seat, getattr(record, "owner", None))


def seen_by(value: T, viewer: str | None) -> T:
    """A record, or a tuple of them, with the secrets blanked that are not the viewer's."""
    if isinstance(value, tuple | list):
        return cast(T, tuple(seen_by(item, viewer) for item in value))
    if not (isinstance(value, Record) and (fields := marked_fields(type(value)))):
        return value
    is_owner = viewer is not None and getattr(value, "owner", None) == viewer
    changes = {}
    for name, marking in fields.items():
        if marking is None:
            changes[name] = seen_by(getattr(value, name), viewer)
        elif marking in _HIDDEN and not is_owner:
            changes[name] = _blank(getattr(value, name))
    return replace(value, **changes) if changes else value


def _blank(value: object) -> object:
    if isinstance(value, tuple | list) and all(isinstance(item, Card) for item in _items(value)):
        return tuple(map(_blank, value))
    return Card.HIDDEN if isinstance(value, Card) else None
