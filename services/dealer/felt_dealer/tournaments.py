"""The dealer's tournaments: which one a newcomer enters, their clocks, and what is stored of them.

Each rule set of tournaments always has one that takes entries, if only an empty one.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Protocol, cast

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_ENTRANTS
from felt.engine.commands import ChangeRules, Command, Sit
from felt.engine.director.director import Director
from felt.engine.director.scoreboard import stage_of, standings_of
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.menu import Menu
from felt.engine.player_events import Pauser
from felt.engine.table import Table
from felt.engine.tournament.events import Division
from felt.engine.tournament.names import first_table, table_name
from felt.engine.tournament.rules import TournamentRules
from felt.engine.tournament.schedule import first_rules
from felt.engine.tournament.sheet import Sheet
from felt.messages.batch import Moment
from felt.messages.keys import Shard
from felt_dealer.alarms import Alarms
from felt_dealer.live_table import LiveTable
from felt_dealer.output import Output

_BEAT_SECONDS = 1  # between looks at the level's clock, and between standings that differ only in the stacks
_QUIET_SECONDS = 5  # between standings that differ only in the time


def is_tournament(rules: Rules | None) -> bool:
    return isinstance(rules, TournamentRules) and rules.tournament


class _Floor(Protocol):
    """What the tournaments use of the floor that holds them."""

    alarms: Alarms
    chance: Random
    menu: Menu
    output: Output
    paused: bool
    shard: Shard
    tables: dict[str, LiveTable]

    def check_room(self, rules: str) -> None: ...
    def next_name(self, rules: str) -> str: ...
    def begin(
        self, name: str, rules: str, rule_set: Rules, now: Moment, opener: str | None, *, private: bool
    ) -> LiveTable: ...
    def run(self, live: LiveTable, command: Command, now: Moment) -> list[Event]: ...
    def relist(self, live: LiveTable, now: Moment) -> None: ...
    def close(self, live: LiveTable, now: Moment) -> None: ...


@dataclass(slots=True)
class _Venue:
    """The floor, as one tournament's director uses it."""

    floor: _Floor
    sheet: Sheet
    now: Moment

    def open(self, name: str, rules: Rules) -> Table:
        sheet = self.sheet
        opener = sheet.opener if sheet.own else None
        return self.floor.begin(name, sheet.rules_name, rules, self.now, opener, private=sheet.private).table

    def run(self, table: Table, command: Command) -> list[Event]:
        return self.floor.run(self.floor.tables[table.state.name], command, self.now)


@dataclass(slots=True)
class _Live:
    director: Director
    venue: _Venue
    counted: float | None = None  # while its clock runs, the time up to which it has been told of
    headline: object = None  # what its last standings said that cannot wait for a beat
    published_at: float = -inf
    had_entrants: bool = False  # then
    is_stale: bool = False  # a hand has been played since

    @property
    def sheet(self) -> Sheet:
        return self.director.sheet

    def at(self, now: Moment) -> Director:
        self.venue.now = now
        return self.director


class Tournaments:
    def __init__(self, floor: _Floor) -> None:
        self._floor = floor
        self._live: dict[str, _Live] = {}  # by name, oldest first
        self._next_beat = -inf

    def director(self, name: str) -> Director:
        return self._live[name].director

    def take_up(self, sheets: Iterable[Sheet], now: Moment) -> None:
        """Those that were stored, whose tables are on the floor already."""
        for live in [self._add(sheet, now) for sheet in sheets]:
            live.director.changed = True
            self._record(live, now)

    def follow_menu(self, now: Moment) -> None:
        """One that has begun keeps its rules. One that was gathering under others is refunded."""
        floor = self._floor
        for live in list(self._live.values()):
            sheet, rules = live.sheet, floor.menu.rules.get(live.sheet.rules_name)
            if sheet.own or sheet.began or rules == sheet.rules or not self._can_run(live):
                continue
            if sheet.entrants or not is_tournament(rules):
                live.at(now).call_off(Division.REFUND)
            else:
                sheet.rules, table = cast(TournamentRules, rules), live.director.seating.table(1)
                with suppress(RefusedError):  # its table's part of the rules is as it was
                    live.venue.run(table, ChangeRules(first_rules(sheet.rules)))
                live.director.changed = True
            self._record(live, now)
        for name in floor.menu.rules:
            self._keep_one_open(name, now)

    def enter(self, sit: Sit, rules: str, table: str | None, now: Moment, *, alone: bool) -> None:
        """`table` is any of the tournament's. Without one, company comes first."""
        if table is None:
            live = self._best(sit, rules, alone=alone) or self._open_the_next(rules, now)
        elif not self._takes_entries(live := self._live[first_table(table)]) and live.sheet.entry_is_open:
            why = "still plays by the room's earlier rules, and takes nobody new"
            raise RefusedError(Code.TABLE_FULL, f"{live.sheet.name} {why}.")
        live.at(now).enter(sit)
        self._record(live, now)

    def open(self, sheet: Sheet, now: Moment) -> None:
        live = self._add(sheet, now)
        live.director.seating.table(1)
        live.director.pause(Pauser.HOST if self._floor.paused else None)
        self._record(live, now)

    def play(self, table: LiveTable, command: Command, now: Moment) -> None:
        live = self._live[first_table(table.table.state.name)]
        live.at(now).handle(table.table, command, now.at)
        self._record(live, now)

    def pause(self, table: str | None, now: Moment, *, paused: bool) -> None:
        """For the host. Resuming the whole room leaves one that only its opener has paused."""
        for name, live in list(self._live.items()):
            is_meant = name == first_table(table) if table else paused or live.sheet.paused is Pauser.HOST
            if is_meant and self._can_run(live):
                live.at(now).pause(Pauser.HOST if paused else None)
                self._record(live, now)

    def obey(self, name: str, division: Division | None, now: Moment) -> None:
        """The host starts one, or with a division calls it off."""
        if (live := self._live.get(name)) and live.sheet.entrants and self._can_run(live):
            with suppress(RefusedError):
                if division:
                    live.at(now).call_off(division)
                else:
                    live.at(now).start(now.at)
            self._record(live, now)

    def due(self) -> float:
        is_busy = any(live.counted is not None or live.is_stale for live in self._live.values())
        return self._next_beat if is_busy else inf

    def tick(self, now: Moment, counts_from: float, counts_until: float) -> bool:
        """A level's time counts only while its players could be heard. Returns whether to call the roll."""
        if is_beat := self.due() <= now.clock:
            self._next_beat = now.clock + _BEAT_SECONDS
        until = min(counts_until, now.clock)
        for live in list(self._live.values()):
            if (
                live.counted is not None
                and (since := max(live.counted, counts_from)) + _BEAT_SECONDS / 2 < until
            ):
                live.counted, was_stale = until, live.is_stale
                with self._floor.alarms.guarding(live.director.seating.table(1)):
                    live.at(now).advance(round((until - since) * 1000))
                self._record(live, now)
                live.is_stale = was_stale or now.clock > live.published_at + _QUIET_SECONDS
            if is_beat and live.is_stale and not live.sheet.finished:
                self._publish(live, now)
        return is_beat and any(live.counted is not None for live in self._live.values())

    def free_seats(self, table: Table) -> int:
        """As listed: the first table stands for the tournament, and has a seat while that takes entries."""
        state = table.state
        if not (live := self._live.get(state.name)) or not self._takes_entries(live):
            return 0
        return min(max(1, state.rules.seats - len(state.seats)), MAX_ENTRANTS - live.sheet.players_left)

    def _add(self, sheet: Sheet, now: Moment) -> _Live:
        tables = {n: self._floor.tables[table_name(sheet.name, n)].table for n in sheet.tables}
        venue = _Venue(self._floor, sheet, now)
        self._live[sheet.name] = _Live(Director(sheet, tables, venue, self._floor.chance), venue)
        return self._live[sheet.name]

    def _can_run(self, live: _Live) -> bool:
        return self._floor.alarms.can_deal(live.director.seating.table(1))

    def _takes_entries(self, live: _Live) -> bool:
        sheet = live.sheet
        return sheet.entry_is_open and (
            sheet.own or sheet.rules == self._floor.menu.rules.get(sheet.rules_name)
        )

    def _on_offer(self, rules: str) -> list[_Live]:
        rooms = (
            live for live in self._live.values() if live.sheet.rules_name == rules and not live.sheet.own
        )
        return [live for live in rooms if self._takes_entries(live)]

    def _best(self, sit: Sit, rules: str, *, alone: bool) -> _Live | None:
        """One that is gathering comes before one under way, and an empty one last."""
        suitable = [
            live
            for live in self._on_offer(rules)
            if not live.sheet.entrants
            or (
                not alone
                and sit.players in (None, live.sheet.asked_for)
                and not live.director.objection_to(sit.name)
            )
        ]
        return min(suitable, key=lambda live: (not live.sheet.entrants, bool(live.sheet.began)), default=None)

    def _keep_one_open(self, rules: str, now: Moment) -> None:
        floor = self._floor
        if is_tournament(floor.menu.rules.get(rules)) and not (floor.shard.number or self._on_offer(rules)):
            self._open(rules, now)

    def _open_the_next(self, rules: str, now: Moment) -> _Live:
        self._floor.check_room(rules)
        return self._open(rules, now)

    def _open(self, rules: str, now: Moment) -> _Live:
        name, rule_set = self._floor.next_name(rules), cast(TournamentRules, self._floor.menu.rules[rules])
        self.open(Sheet(name=name, rules_name=rules, rules=rule_set), now)
        return self._live[name]

    def _record(self, live: _Live, now: Moment) -> None:
        """Its sheet goes into the same commit as its tables' events."""
        director, sheet, floor = live.director, live.sheet, self._floor
        if not director.changed:
            return
        if sheet.own and live.had_entrants and not (sheet.entrants or sheet.finished):
            director.call_off(Division.REFUND)
        director.changed, live.is_stale = False, True
        if not (director.clock_runs and self._can_run(live)):
            live.counted = None
        elif live.counted is None:
            live.counted = now.clock
        floor.output.sheets[sheet.name] = sheet
        headline = stage_of(sheet), sheet.entries, sheet.players_left, sheet.clock.level, sheet.called_off
        if headline != live.headline:
            self._publish(live, now)
            live.headline = headline
            if sheet.finished:
                del self._live[sheet.name]
            for table in director.seating.tables.values():
                (floor.close if sheet.finished else floor.relist)(floor.tables[table.state.name], now)
            if not sheet.entry_is_open:
                self._keep_one_open(sheet.rules_name, now)

    def _publish(self, live: _Live, now: Moment) -> None:
        live.is_stale, live.published_at = False, now.clock
        if live.sheet.entrants or live.had_entrants:  # an empty one is no news
            self._floor.output.standings[live.sheet.name] = standings_of(live.director, now.at)
        live.had_entrants = bool(live.sheet.entrants)
