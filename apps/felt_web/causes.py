"""What caused each of a round's events, read from what a spectator may see.

`felt.audit.causes` finds the same by replaying the round, for which it needs more than a datagram carries.
"""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from felt.audit.causes import Cause, Step
from felt.engine import events as e
from felt.engine import player_events as asked
from felt.engine.interface.events import Dealt, Event, Moved, Turn
from felt.engine.proof_events import Retired, Withheld
from felt.engine.tournament.events import TOURNAMENT_EVENTS

_OPS = {
    "readied": "ready",
    "bought": "buy",
    "topping_up": "buy",
    "left": "leave",
    "leaving": "leave",
    "started": "start",
    "seeded": "seed",
    "promised": "seed",
    "sat_out": "sit_out",
    "sat_in": "sit_in",
    "time_added": "more_time",
    "showing": "show",
    "said": "say",
    "paused": "pause",
    "resumed": "resume",
    "blinds_set": "set_blinds",
    "removed": "remove",
    "called_off": "call_off",
}
_DEPARTURES = {
    e.Departure.IDLE: Cause(kind="clock", clock="idle"),
    e.Departure.KICKED: Cause(kind="host", op="kick"),
    e.Departure.MOVED: Cause(kind="director", op="move"),
    e.Departure.MADE_ROOM: Cause(kind="join", op="make_room"),
}
_UNKNOWN = Cause(kind="unknown")


def seen_steps(events: Sequence[Event], *, is_directed: bool) -> list[Step]:
    """`events` begin with the round's opening, whose cause is in the round before.

    A table that `is_directed` is one of a tournament's.
    """
    reader = _Reader(is_directed)
    begun = (index for index, event in enumerate(events) if reader.begins_a_step(event))
    starts = sorted({index - _comes_ahead(events, index) for index in begun})
    runs = [tuple(events[start:end]) for start, end in pairwise([*starts, len(events)])]
    return [Step(cause=reader.cause_of(run), events=run) for run in runs]


def _comes_ahead(events: Sequence[Event], index: int) -> bool:
    """Whether a shoe was given up for that event, which is logged just before it."""
    before = events[index - 1] if index else None
    return isinstance(before, Retired) and before.abandoned and before.at == events[index].at


class _Reader:
    def __init__(self, is_directed: bool) -> None:
        self._is_directed = is_directed
        self._previous: Event | None = None
        self._commands: set[tuple[int | None, int]] = set()  # seats and ids
        self._names: dict[int | None, str] = {}
        self._turn: int | None = None
        self._deals_itself = False

    def begins_a_step(self, event: Event) -> bool:
        """All that one cause makes has one time, and only its first event has a new command's id."""
        previous, self._previous = self._previous, event
        seat = getattr(event, "seat", None)
        if isinstance(event, e.Joined):
            self._commands = {command for command in self._commands if command[0] != seat}
            return True
        if (number := getattr(event, "id", None)) is not None and (seat, number) not in self._commands:
            self._commands.add((seat, number))
            return True
        if previous is None or event.at != previous.at or self._is_the_directors(event):
            return True
        return isinstance(event, Dealt | Withheld) and self._is_the_directors(previous)

    def cause_of(self, run: Sequence[Event]) -> Cause:
        """Give it the runs in order."""
        first = next(
            (event for event in run if not isinstance(event, e.Shuffled | Withheld | Retired)), run[0]
        )
        if isinstance(first, e.Joined):
            self._names[first.seat] = first.name
        cause = self._shown_by(first, run)
        if cause.kind not in ("join", "unknown") and cause.clock != "deserted":
            cause = replace(cause, name=self._names.get(getattr(first, "seat", None)))
        for event in run:
            if isinstance(event, e.RoundOpened):
                self._names, self._deals_itself = {each.seat: each.name for each in event.seats}, event.auto
            elif isinstance(event, Turn):
                self._turn = event.seq
        return cause

    def _is_the_directors(self, event: Event) -> bool:
        return self._is_directed and isinstance(event, (*TOURNAMENT_EVENTS, e.Placed, e.Left, e.Shuffled))

    def _shown_by(self, event: Event, run: Sequence[Event]) -> Cause:
        match event:
            case Moved(timed_out=True):
                return Cause(kind="clock", clock="turn", turn=self._turn)
            case Moved():
                to = getattr(event, "to", None)
                return Cause(kind="command", op=event.action, id=event.id, turn=self._turn, to=to)
            case e.Joined(moved_from=None):
                return Cause(kind="command", op="join", chips=event.entry or event.chips)
            case e.Joined():
                return Cause(kind="director", op="move")
            case _ if getattr(event, "id", None) is not None and event.type in _OPS:
                return _command(event)
            case e.Left(called_off=True):
                return Cause(kind="clock", clock="deserted")
            case e.Left() | e.Leaving() if event.reason in _DEPARTURES:
                return _DEPARTURES[event.reason]
            case e.Stayed() | asked.SatIn():
                return Cause(kind="command", op="join")
            case Dealt() if self._deals_itself or self._is_directed:
                return Cause(kind="clock", clock="pause")
            case Dealt():
                was_withheld = any(isinstance(each, Withheld) for each in run)
                return Cause(kind="clock", clock="seed" if was_withheld else "ready")
            case asked.ShowingEnded():
                return Cause(kind="clock", clock="showing")
            case asked.Paused(by_opener=False) | asked.Resumed(by_opener=False):
                return Cause(kind="host", op=_OPS[event.type])
            case e.RulesChanged():
                return Cause(kind="settings", op="change_rules")
            case e.RoundOpened():
                return _UNKNOWN
        return Cause(kind="director", op=event.type) if self._is_directed else _UNKNOWN


def _command(event: Event) -> Cause:
    fields = {name: getattr(event, name, None) for name in ("id", "bet", "small_blind", "big_blind")}
    target = event.name if isinstance(event, asked.Removed) else None
    return Cause(
        kind="command", op=_OPS[event.type], chips=getattr(event, "amount", None), target=target, **fields
    )
