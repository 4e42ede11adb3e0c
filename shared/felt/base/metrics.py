"""What a process has done since it started. These are plain numbers, which cost nothing until scraped."""

from bisect import bisect_left
from collections import defaultdict

BOUNDS_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Count:
    """A total, or one for each value of a `label`. Those come from our code, never from a player."""

    def __init__(self, name: str, meaning: str, label: str = "") -> None:
        self.name, self.meaning, self.label = name, meaning, label
        self.totals: defaultdict[str, int] = defaultdict(int)

    def add(self, amount: int = 1, kind: str = "") -> None:
        self.totals[kind] += amount


class Timing:
    def __init__(self, name: str, meaning: str) -> None:
        self.name, self.meaning = name, meaning
        self.buckets, self.seconds = [0] * (len(BOUNDS_SECONDS) + 1), 0.0

    def add(self, seconds: float, times: int = 1) -> None:
        self.buckets[bisect_left(BOUNDS_SECONDS, seconds)] += times
        self.seconds += max(seconds, 0) * times


MOVES = Count("felt_moves", "Players' commands that a dealer has carried out.")
REFUSALS = Count("felt_refusals", "Requests that were answered with an error.", "code")
DATAGRAMS = Count("felt_datagrams", "Datagrams that an edge has received.")
DROPS = Count("felt_dropped_datagrams", "Datagrams that an edge has left unanswered.", "reason")
REBUILDS = Count("felt_rebuilds", "Times that a dealer or bank has built its memory from the log.")
BROKER_ERRORS = Count("felt_broker_errors", "Calls that the broker refused or did not answer.")
LATENCY = Timing("felt_latency_seconds", "From a message's entry in a stream to the commit of its effects.")
COMMITS = Timing("felt_commit_seconds", "How long the broker took over a commit.")

COUNTS = (MOVES, REFUSALS, DATAGRAMS, DROPS, REBUILDS, BROKER_ERRORS)
TIMINGS = (LATENCY, COMMITS)
