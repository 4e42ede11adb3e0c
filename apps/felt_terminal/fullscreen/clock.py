"""The table's clock, as this end can tell it. The dealer's is the one that counts."""

import time
from math import ceil

from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.scene import Scene
from felt.protocol.replies import Welcome


class Clock:
    """Counts down a turn, or the wait for the next deal. Events up to `backlog` are old news."""

    def __init__(self, rules: Rules, backlog: int) -> None:
        self._rules, self._backlog = rules, backlog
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

    def see(self, event: Event, scene: Scene) -> None:
        """Call it after the event has been painted."""
        pause, ready = (
            self._rules.tournament_pause(),
            [place for place in scene.places.values() if place.ready],
        )
        # Bots never hurry a person.
        unhurried = all(place.bot for place in ready) and not all(p.bot for p in scene.places.values())
        if isinstance(event, Turn):
            self._start(event, event.seconds)
        elif scene.playing:
            self._ends = None if scene.turn is None else self._ends
        elif scene.auto and pause:
            if self._ends is None:
                self._start(event, pause)
        elif pause or unhurried or len(ready) < self._rules.min_players:
            self._ends = None
        elif self._ends is None:
            self._start(event, self._rules.ready_seconds)

    def _start(self, event: Event, seconds: float) -> None:
        # Two machines may disagree about the time, so an event's own is used only where it is old news.
        age = time.time() - event.at / 1000 if event.seq <= self._backlog else 0
        self._ends = time.monotonic() + seconds - max(0, age)
