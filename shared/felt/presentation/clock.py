"""The table's clock, as a front end can tell it. The dealer's is the one that counts."""

from collections.abc import Callable
from math import ceil

from felt.engine.interface.events import Event, Turn
from felt.engine.player_events import TimeAdded
from felt.presentation.seat import SeatController
from felt.protocol.replies import Welcome


class Clock:
    """Counts down a turn, or the wait for the next deal. Events up to `backlog` are old news.

    `monotonic` and `unix_time` are the functions of Python's `time`.
    """

    def __init__(
        self,
        seat: SeatController,
        backlog: int,
        monotonic: Callable[[], float],
        unix_time: Callable[[], float],
    ) -> None:
        self.length = 0.0  # of the countdown that is running, with any time added
        self._seat, self._backlog, self._monotonic, self._unix_time = seat, backlog, monotonic, unix_time
        self._ends: float | None = None
        self._place: Welcome | None = None
        self._welcomed_at = 0.0
        self._added: list[TimeAdded] = []  # to the awaited turn

    @property
    def left(self) -> float | None:
        return None if self._ends is None else max(0, self._ends - self._monotonic())

    @property
    def seconds(self) -> int | None:
        return None if (left := self.left) is None else ceil(left)

    def correct(self, place: Welcome) -> None:
        """A welcome tells what is left of the turn, which a restart of the room starts afresh."""
        if place is not self._place:
            self._place, self._welcomed_at = place, self._monotonic()
        turn = None if self._seat.scene.turn is None else self._seat.last_turn
        if turn and turn.seq <= place.head and place.seconds_left is not None:
            added_since = sum(added.seconds for added in self._added if added.seq > place.head)
            self._ends = self._welcomed_at + place.seconds_left + added_since

    def see(self, event: Event) -> None:
        """Call it after the seat has seen the event."""
        scene = self._seat.scene
        if isinstance(event, Turn):
            self._added = []
            self._start(event, event.seconds)
        elif isinstance(event, TimeAdded) and self._ends is not None:
            self._added.append(event)
            self._ends, self.length = self._ends + event.seconds, self.length + event.seconds
        elif scene.playing:
            self._ends = None if scene.turn is None else self._ends
        elif (seconds := self._seat.seconds_to_deal()) is None:
            self._ends = None
        elif self._ends is None:
            self._start(event, seconds)

    def _start(self, event: Event, seconds: float) -> None:
        # Two machines may disagree about the time, so an event's own is used only where it is old news.
        age = self._unix_time() - event.at / 1000 if event.seq <= self._backlog else 0
        self._ends, self.length = self._monotonic() + seconds - max(0, age), seconds
