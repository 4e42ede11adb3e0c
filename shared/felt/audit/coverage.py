"""Which of a table's rounds a reader was not given, so that what it makes of the rest can say so."""

from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event

_RUNS_NAMED = 5


class Coverage:
    def __init__(self) -> None:
        self._round = 0
        self._runs: list[tuple[int, int]] = []  # the first few that are missing, each as its first and last
        self._missing = 0

    def see(self, event: Event) -> None:
        if not isinstance(event, RoundOpened):
            return
        # A number that does not rise is where another table's log begins.
        expected = self._round + 1 if event.round > self._round else 1
        if event.round > expected:
            self._missing += event.round - expected
            if len(self._runs) < _RUNS_NAMED:
                self._runs.append((expected, event.round - 1))
        self._round = event.round

    @property
    def missing(self) -> str:
        """Such as "round 4" or "rounds 1 to 30, 44". Empty if none is."""
        if not self._missing:
            return ""
        runs = ", ".join(f"{first}" if first == last else f"{first} to {last}" for first, last in self._runs)
        more = self._missing - sum(last + 1 - first for first, last in self._runs)
        return f"round{'s' * (self._missing > 1)} {runs}" + (f" and {more:,} more" if more else "")
