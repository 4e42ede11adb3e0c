"""A logged hand that was played to its end, as a hand history needs it."""

from collections.abc import Sequence
from dataclasses import dataclass

from felt.cards import Card
from felt.engine.events import RoundOpened, RoundStart
from felt.engine.interface.events import Event, Settled
from felt.games.poker.blinds import blind_posters
from felt.games.poker.events import HoldemDealt, Mucked, Showed
from felt.games.poker.rules import PokerRules


@dataclass(frozen=True)
class FinishedHand:
    """`events` are those after the deal. `results` is by seat, from the button's left round to the button.

    `small_blind` and `big_blind` are seats; a dead small blind has none. `shown` has every hand that was
    shown, even after the results.
    """

    start: RoundStart
    rules: PokerRules
    dealt: HoldemDealt
    events: Sequence[Event]
    results: dict[int, Settled]
    small_blind: int | None
    big_blind: int
    shown: dict[int, tuple[Card, ...]]


def finished_hand(events: Sequence[Event]) -> FinishedHand | None:
    """Of one round of a poker table, or of a view of it. None unless a hand was settled in it."""
    opened = events[0]
    assert isinstance(opened, RoundOpened) and opened.start and isinstance(opened.start.rules, PokerRules)
    if not (results := {event.seat: event for event in events if isinstance(event, Settled)}):
        return None
    at, dealt = next((at, event) for at, event in enumerate(events) if isinstance(event, HoldemDealt))
    order, positions = [hand.seat for hand in dealt.hands], dealt.positions
    small, big = (positions.small, positions.big) if positions else blind_posters(order)
    return FinishedHand(
        start=opened.start,
        rules=opened.start.rules,
        dealt=dealt,
        events=_with_mucks_taken_back(events[at + 1 :]),
        results={seat: results[seat] for seat in order},
        small_blind=small if small in order else None,
        big_blind=big,
        shown={event.seat: event.cards for event in events if isinstance(event, Showed)},
    )


def _with_mucks_taken_back(events: Sequence[Event]) -> list[Event]:
    """No format lets a mucked hand be shown later, so such a hand is shown in its turn. It still loses."""
    mucked = {event.seat for event in events if isinstance(event, Mucked)}
    late = {event.seat: event for event in events if isinstance(event, Showed) and event.seat in mucked}
    return [
        late.get(event.seat, event) if isinstance(event, Mucked) else event
        for event in events
        if event not in late.values()
    ]
