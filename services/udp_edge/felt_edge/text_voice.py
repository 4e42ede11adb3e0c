"""What a text player is told. The count of lines is a contract, so news rides in the lines that are due.

It knows the events `hit` and `decided` by their type and fields alone, so it needs no game to be installed.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

from felt.base.names import fold_name
from felt.cards import Card
from felt.cards.totals import describe
from felt.engine.events import Left, RoundOpened
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.engine.player_events import Paused, Resumed
from felt.presentation.story import Narrator
from felt.protocol.replies import Welcome
from felt.protocol.text import write_line


@runtime_checkable
class _Hit(Protocol):
    card: Card
    total: int | None


@runtime_checkable
class _CountedHand(Protocol):
    cards: tuple[Card, ...]
    total: int | None


class Voice:
    def __init__(self, place: Welcome, typed_name: str) -> None:
        """Lines are addressed to the name as it was typed, since a client matches it letter for letter."""
        self._name, self._seat = typed_name, place.seat
        self._narrator = Narrator(place.rule_set.game)
        self._playing = False
        self._cards: list[Card] = []
        self._news = ""  # the last move of another's
        self._out_of_time: list[str] = []

    def lines(self, events: Sequence[Event]) -> Iterator[tuple[int, bytes]]:
        """With the `seq` of the event that each tells. A hit and the turn after it must come in one call."""
        for before, event, after in zip([None, *events], events, [*events[1:], None], strict=False):
            yield from ((event.seq, line) for line in self._tell(event, before, after))

    def _tell(self, event: Event, before: Event | None, after: Event | None) -> Iterator[bytes]:
        story = " ".join(self._narrator.tell(event))
        if isinstance(event, Moved) and event.timed_out and not self._is_own_hit(event):
            self._out_of_time.append(self._narrator.who(event.seat))
        is_result = event.type == "decided" or (isinstance(event, Settled) and event.seat == self._seat)
        match event:
            case RoundOpened():
                self._playing, self._news, self._out_of_time = False, "", []
            case Dealt():
                self._cards = next((list(hand.cards) for hand in event.hands if hand.seat == self._seat), [])
                if self._cards:
                    self._playing = True
                    names = ", ".join(self._narrator.who(hand.seat) for hand in event.hands)
                    yield write_line("join", f"All players are here for round {event.round}: {names}.")
                    yield write_line("game", story)
            case Turn() if event.seat == self._seat and not self._is_own_hit(before):
                news = f" ({self._news})" if self._news else ""
                yield self._own(f"Your turn: {self._question(event)}{news}")
            case _Hit() if self._is_own_hit(event):
                yield self._own(self._after_hit(event, after))
            case Moved() if event.seat == self._seat:
                self._news = ""
                who = "You ran out of time, and" if event.timed_out else "You"
                yield self._own(f"{who} stand on {describe(self._cards)}.")
            case Moved():
                self._news = story
            case _ if self._playing and is_result:
                self._playing = False
                late = "".join(f"{name} ran out of time. " for name in self._out_of_time)
                yield write_line("winner", late + story)
            case Paused() | Resumed():
                yield write_line("help", story)
            case Left() if fold_name(event.name) != fold_name(self._name):
                yield write_line("help", f"{event.name} has left the table.")

    def _is_own_hit(self, event: Event | None) -> bool:
        is_hit = isinstance(event, Moved) and event.type == "hit" and event.seat == self._seat
        return is_hit and isinstance(event, _Hit)

    def _after_hit(self, hit: _Hit, after: Event | None) -> str:
        self._cards.append(hit.card)
        self._news = ""
        if isinstance(after, Turn) and after.seat == self._seat:
            return f"You draw {hit.card}: {self._question(after)}"
        if (hit.total or 0) < 21:
            return f"You draw {hit.card}: {describe(self._cards)}. Wait for your next turn."
        ending = "Bust." if (hit.total or 0) > 21 else "You are done."
        return f"!You draw {hit.card}: {describe(self._cards)}. {ending}"

    def _question(self, turn: Turn) -> str:
        against = f" against {turn.up}" if hasattr(turn, "up") else ""
        cards = turn.cards if isinstance(turn, _CountedHand) else self._cards
        return f"you hold {describe(cards)}{against}. Hit or stand?"

    def _own(self, text: str) -> bytes:
        return write_line("game", text, self._name)
