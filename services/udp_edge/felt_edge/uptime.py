"""The edge's clock, which stands still while the edge does."""

from collections.abc import Callable

from felt.base.limits import LEASE_SECONDS


class Uptime:
    """It must be read every second: a longer gap between two readings is taken for an outage.

    So no token or connection expires for the time that the edge was frozen, or its machine asleep.
    """

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._read_at = self._now = self._back_at = clock()
        self.outages = 1  # the time before it started is one

    def now(self) -> float:
        time = self._clock()
        gap, self._read_at = time - self._read_at, time
        if gap > LEASE_SECONDS:
            self.note_outage()
        else:
            self._now += gap
        return self._now

    def note_outage(self) -> None:
        self._back_at = self._now
        self.outages += 1

    def seconds_since_outage(self) -> float:
        return self.now() - self._back_at
