"""Which card of the deck went where, for a game that marks the cards in its events.

Its cards are proved one by one, as in hold'em, so one that is never shown stays a secret for good.
"""

from collections.abc import Iterator, Sequence

from felt.cards import Card
from felt.engine.interface.events import Event
from felt.engine.interface.game import Dealing, Game
from felt.engine.interface.markings import DRAWN, MarkedCard, Marking, marked_cards
from felt.engine.proof_events import Proved


def dealing_of(game: Game) -> Dealing:
    return game._dealing or _BY_MARKINGS


def _to_prove(event: Event) -> list[MarkedCard]:
    """The cards that someone comes to see. A `proved` event follows for each, in this order."""
    shown = (Marking.FACE_UP, Marking.REVEALED)
    return [c for c in marked_cards(event) if c.marking in shown or (c.marking in DRAWN and c.owner)]


def _exposed(events: Sequence[Event]) -> list[tuple[int, str | None]]:
    dealt = [card for event in events for card in event._drawn()]
    proved = _to_prove(events[-1])
    return [(dealt.index(c.card), c.owner if c.marking is Marking.FACE_DOWN else None) for c in proved]


def _reveals(events: Sequence[Event]) -> Iterator[tuple[int | None, Card]]:
    """Each card that was revealed, with the position that its proof gives, if it has one."""
    for index, event in enumerate(events):
        for later, marked in enumerate(_to_prove(event), index + 1):
            if marked.marking is Marking.REVEALED:
                proof = events[later] if later < len(events) else None
                yield proof.position if isinstance(proof, Proved) else None, marked.card


def _order(events: Sequence[Event]) -> list[Card]:
    shown, dealt = dict(_reveals(events)), [card for event in events for card in event._drawn()]
    return [shown.get(position, card) if card is Card.HIDDEN else card for position, card in enumerate(dealt)]


def _misdeal(events: Sequence[Event]) -> str | None:
    dealt = dict(enumerate(_order(events)))
    for position, card in _reveals(events):
        if position is None or dealt.get(position) != card:
            return f"The {card} that was shown is not one that was dealt."
    return None


_BY_MARKINGS = Dealing(order=_order, misdeal=_misdeal, exposed=_exposed, needs_every_card=True)
