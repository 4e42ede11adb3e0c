"""Making a `View` from a round's events. The arena and a live table both do it here."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from felt.cards import Card
from felt.engine.interface.events import Dealt, Event, Moved, SeatEvent
from felt.engine.interface.markings import DRAWN, Marking, marked_cards
from felt.engine.interface.view import Move, View


@lru_cache(256)
def as_text(actions: tuple[str, ...]) -> tuple[str, ...]:
    """A game may offer members of an enum, which would print otherwise than a live table's text."""
    return tuple(map(str, actions))


class ViewMaker:
    """It follows one round, and is given its names, its stacks and its bets, each indexed by seat.

    The events may be the whole truth, or one seat's view of it: `view` hides what the turn's seat may not
    see. This one suits any game that marks its cards, and Felt's own games have quicker ones.
    """

    def __init__(self, rules: Any, names: tuple[str, ...], chips: Sequence[int], bets: Sequence[int]) -> None:
        self.rules, self.names = rules, names
        self.bets = list(bets)
        self.stacks = [stack - bet for stack, bet in zip(chips, bets, strict=True)]
        self.hands: list[tuple[Card, ...]] = [()] * len(names)
        self.live: tuple[int, ...] = ()
        self.moves: tuple[Move, ...] = ()
        self._events: list[Event] = []

    def see(self, event: Event) -> None:
        """Each of the game's own events, from the deal on."""
        self._events.append(_unstamped(event))
        if isinstance(event, Dealt):
            self.live = tuple(hand.seat for hand in event.hands)
        elif isinstance(event, Moved):
            self.moves += (Move(event.seat, str(event.action), event._to()),)

    def view(self, turn: Any) -> View:
        """For the turn that was seen last."""
        seen = tuple(event._seen_by(self.names[turn.seat]) for event in self._events)
        held, bets = _cards_held(seen), tuple(self.bets)
        return View(
            self.rules,
            turn.seat,
            as_text(turn.actions),
            self.names,
            tuple(self.stacks),
            bets,
            bets,
            tuple(held.get(seat, ()) for seat in range(len(self.names))),
            self.live,
            self.moves,
            held.get(turn.seat, ()),
            board=held.get(None, ()),
            events=seen,
            min_to=getattr(seen[-1], "min_to", 0) or 0,
            max_to=getattr(seen[-1], "max_to", 0) or 0,
            to_call=getattr(seen[-1], "to_call", 0) or 0,
            pot=getattr(seen[-1], "pot", 0) or 0,
        )


def view_to_bet(rules: Any, seat: int, names: tuple[str, ...], chips: Sequence[int]) -> View:
    """Before the deal there is no action, and `min_to` and `max_to` bound the bet."""
    (least, most), none = rules.bet_limits(), (0,) * len(names)
    seated = tuple([other for other, name in enumerate(names) if name])
    hands, most = ((),) * len(names), max(least, min(most, chips[seat]))
    return View(rules, seat, (), names, tuple(chips), none, none, hands, seated, min_to=least, max_to=most)


def _unstamped(event: Event) -> Event:
    """Without what only a table's log adds, so that a view is the same wherever the round is played."""
    event = replace(event, seq=0, round=0, at=0)
    return replace(event, id=None) if isinstance(event, SeatEvent) else event


def _cards_held(events: Sequence[Event]) -> dict[int | None, tuple[Card, ...]]:
    """By seat. Those in the middle are under None."""
    held: dict[int | None, list[Card]] = {}
    for event in events:
        if type(event) is Dealt:  # as a game that is not installed here arrives
            held = {hand.seat: list(hand.cards) for hand in event.hands}
        for card, marking, seat, _ in marked_cards(event):
            cards = held.setdefault(seat, [])
            if marking in DRAWN:
                cards.append(card)
            elif marking is Marking.DISCARDED and cards:
                cards.remove(next(each for each in (card, Card.HIDDEN, cards[0]) if each in cards))
            elif marking is Marking.REVEALED and card not in cards and Card.HIDDEN in cards:
                cards[cards.index(Card.HIDDEN)] = card
    return {seat: tuple(cards) for seat, cards in held.items()}
