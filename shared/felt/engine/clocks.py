"""A table's clocks. They live in memory only, so they start afresh after an outage."""

from collections.abc import Sequence
from math import inf
from typing import cast

from felt.base.limits import PRESENCE_SECONDS
from felt.engine.by_base import ByBase
from felt.engine.commands import Command, EndShowing, EndTurn, Leave, StartRound
from felt.engine.events import Departure, Joined, Readied, RoundOpened, Shuffled
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.engine.player_events import MayShow, Resumed
from felt.engine.table import Table

SEED_SECONDS = 3  # the longest that a deal is put off for a seed

_END_TURN, _START_ROUND, _IDLE = EndTurn(), StartRound(), Departure.IDLE
_TIMED = (Turn, Readied, Settled, Dealt, RoundOpened, Shuffled, Joined, MayShow, Resumed)
_ROLES = ByBase[str | None]({Moved: "moved", **{kind: kind.type for kind in _TIMED}}, otherwise=None)


class Clocks:
    def __init__(self, table: Table, now: float) -> None:
        self._table, self._state = table, table.state
        self._turn_began = self._shuffled_at = self._readied_at = now
        self._ready_began: float | None = None
        self._is_showing = False
        self._run_out_seconds = 0.0  # for watching the last round's cards, before the next deal
        self._active = dict.fromkeys(table.state.seats, now)
        self._present = dict(self._active)
        self._kept_waiting: set[int] = set()  # by the round in play, through no fault of their own
        self._timed_out: set[int] = set()  # and silent since
        self.observe((), now)

    def start_afresh(self, since: float) -> None:
        """Count no time before `since`, when the room came back from an outage."""
        self._turn_began = max(self._turn_began, since)
        self._shuffled_at = max(self._shuffled_at, since)
        self._readied_at = max(self._readied_at, since)
        if self._ready_began is not None:
            self._ready_began = max(self._ready_began, since)
        for times in (self._active, self._present):
            times.update({seat: since for seat, time in times.items() if time < since})

    def commanded(self, seat: int, now: float) -> None:
        self._active[seat] = self._present[seat] = now
        self._timed_out.discard(seat)

    def heard(self, seat: int, now: float) -> None:
        """The seat's client is there, though it has asked for nothing."""
        self._present[seat] = now

    def observe(self, events: Sequence[Event], now: float) -> None:
        pause_began = now
        for event in events:
            match _ROLES[type(event)]:
                case None:
                    pass
                case "turn":
                    self._turn_began = now
                case "moved":
                    if event.timed_out:  # type: ignore[attr-defined]
                        self._timed_out.add(cast(Moved, event).seat)
                case "readied":
                    self._readied_at = now
                case "settled":
                    self._kept_waiting.add(cast(Settled, event).seat)
                case "dealt":
                    self._run_out_seconds = 0
                case "round_opened":
                    if self._state.rules._has_run_out(events):
                        self._run_out_seconds = self._state.rules._run_out_seconds()
                    if self._is_showing:  # which took place in the pause, and does not make it longer
                        pause_began, self._is_showing = self._turn_began, False
                    for seat in self._kept_waiting - self._timed_out:
                        self._active[seat] = now
                    self._kept_waiting, self._ready_began = set(), None
                case "shuffled":
                    self._shuffled_at = now
                case "joined":
                    self.commanded(seat := cast(Joined, event).seat, now)
                    self._kept_waiting.add(seat)
                case "may_show":
                    self._turn_began, self._is_showing = now, True
                case "resumed":
                    self._active = dict.fromkeys(self._active, now)
        if self._state.play is not None or not self._enough_are_ready():
            self._ready_began = None
        elif self._ready_began is None:
            self._ready_began = pause_began

    def _enough_are_ready(self) -> bool:
        """Bots never hurry a person."""
        if not self._table.enough_are_ready():
            return False
        seated = self._state.seats.values()
        for occupant in seated:
            if occupant.bet is not None and not occupant.bot:
                return True
        return self._table.format.deals_itself or all(o.bot or o.out for o in seated)

    def next(self) -> tuple[float, Command] | None:
        """When the first clock runs out, and what happens then."""
        state = self._state
        if state.may_show:
            return self._turn_began + (state.rules._showing_seconds() or 0), EndShowing()
        if state.play is not None:
            return self._turn_began + state.rules.turn_seconds + state.extra_seconds, _END_TURN
        if overdue := self._table.format.overdue():
            return -inf, overdue
        idle = self._first_idle()
        if self._ready_began is None:
            return idle
        deal = self._deal_time(self._ready_began)
        return idle if idle and idle[0] < deal else (deal, _START_ROUND)

    def _deal_time(self, ready_began: float) -> float:
        state, table_format = self._state, self._table.format
        deal = ready_began + table_format.wait_seconds + self._run_out_seconds
        if not state.awaits_seeds:
            return deal
        if not table_format.deals_itself and not state.awaits_readies:
            deal = min(deal, self._readied_at + SEED_SECONDS)
        return max(deal, self._shuffled_at + SEED_SECONDS)

    def _first_idle(self) -> tuple[float, Command] | None:
        state, table_format = self._state, self._table.format
        if table_format.keeps_the_absent:
            return None
        has_begun = table_format.is_locked and not table_format.is_gathering
        idle_seconds, first, first_seat = state.rules.idle_seconds, inf, None
        absent_seconds = idle_seconds if idle_seconds > PRESENCE_SECONDS else PRESENCE_SECONDS
        for seat, occupant in state.seats.items():
            if state.paused or (occupant.bet is not None and not has_begun):
                deadline = self._present[seat] + absent_seconds
            else:
                deadline = self._active[seat] + idle_seconds
            if deadline < first and not occupant.leaving:
                first, first_seat = deadline, seat
        return None if first_seat is None else (first, Leave(first_seat, None, _IDLE))
