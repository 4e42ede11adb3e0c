"""The table's clock, as this end can tell it. The dealer's is the one that counts."""

import time
from math import ceil

from felt.engine.interface.events import Event, Turn
from felt.presentation.seat import SeatController
from felt.protocol.replies import Welcome


class Clock:
    """Counts down a turn, or the wait for the next deal. Events up to `backlog` are old news."""

    def __init__(self, backlog: int) -> None:
        self._backlog = backlog
        self._ends: float | None = None
        self._place: Welcome | None = None
        self._welcomed_at = 0.0

    @property
    def seconds(self) -> int | None:
        return None if self._ends is None else max(0, ceil(self._ends - time.monotonic()))

    def correct(self, place: Welcome, turn: Turn | None) -> None:
        """A welcome tells what is left of the turn, which a restart of the room starts afresh."""
        if place is not self._place:
            self._place, self._welcomed_at = place, time.monotonic()
        if turn and turn.seq <= place.head and place.seconds_left is not None:
            self._ends = self._welcomed_at + place.seconds_left

    def see(self, event: Event, seat: SeatController) -> None:
        """Call it after `seat` has seen the event."""
        if isinstance(event, Turn):
            self._start(event, event.seconds)
        elif seat.scene.playing:
            self._ends = None if seat.scene.turn is None else self._ends
        elif (seconds := seat.seconds_to_deal()) is None:
            self._ends = None
        elif self._ends is None:
            self._start(event, seconds)

    def _start(self, event: Event, seconds: float) -> None:
        # Two machines may disagree about the time, so an event's own is used only where it is old news.
        age = time.time() - event.at / 1000 if event.seq <= self._backlog else 0
        self._ends = time.monotonic() + seconds - max(0, age)
