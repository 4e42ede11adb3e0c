"""All the tables: opening them, finding a seat, running their clocks, and recording what they do."""

import heapq
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random

from felt.errors import Code, RefusedError, shown
from felt.games.events import Event
from felt.limits import MAX_TABLES, TABLES_PER_SHARD
from felt.protocol.replies import listing_of
from felt.streams import keys
from felt.streams.service import Moment
from felt.table.clocks import Clocks
from felt.table.commands import ChangeRules, Command, Leave, Sit
from felt.table.events import Departure, Joined, Left, Shuffled
from felt.table.menu import Menu
from felt.table.state import Occupant
from felt.table.table import Table, check_entry, first_round
from felt_dealer.output import Output, Visit
from felt_dealer.vacancies import Vacancies
from felt_dealer.vault import LiveShoe, new_shoe, secret_of

_CHANGES = frozenset((Shuffled, Joined, Left))  # of more than a table's own state


@dataclass(slots=True)
class LiveTable:
    table: Table
    shoe: LiveShoe
    clocks: Clocks
    alarm: float = inf  # no later than its first clock runs out
    room: tuple[int, int, int] = (0, 0, 0)  # free seats, players and bots, as last listed
    closes: float = inf  # while it is an extra table, and empty
    closed: bool = False  # it is not offered, but is opened again before any new one


class Floor:
    def __init__(self, menu: Menu, chance: Random, shard: int = 0, max_tables: int = MAX_TABLES) -> None:
        self.output = Output()
        self.tables: dict[str, LiveTable] = {}
        self.visits: dict[int, Visit] = {}
        self.menu, self.chance, self.shard, self._max_tables = menu, chance, keys.shard(shard), max_tables
        self._sittings: dict[int, tuple[LiveTable, int]] = {}
        self._opened: Counter[str] = Counter()  # tables, by rules
        self._vacancies = Vacancies()
        self._alarms: list[tuple[float, str]] = []

    def add(self, table: Table, shoe: LiveShoe, now: Moment, *, closed: bool = False) -> LiveTable:
        state = table.state
        live = self.tables[state.name] = LiveTable(table, shoe, Clocks(state, now.clock), closed=closed)
        self._opened[state.rules_name] += 1
        self._sittings |= {occupant.sitting: (live, seat) for seat, occupant in state.seats.items()}
        self._note_room(live, now)
        self._set_alarm(live)
        return live

    def publish_menu(self, now: Moment) -> None:
        """Bring the tables in line with the settings: each rule set has one, and each plays the new rules."""
        self.output.menu = self.menu
        for live in self.tables.values():
            self._adopt_rules(live, now)
        for name in self.menu.rules:
            if not (self._opened[name] or self.shard.number):
                self._open(name, now)

    def find(self, sitting: int) -> tuple[LiveTable, Occupant] | None:
        if sitting not in self._sittings:
            return None
        live, seat = self._sittings[sitting]
        return live, live.table.state.seats[seat]

    def remember(self, sitting: int, visit: Visit) -> None:
        self.visits[sitting] = self.output.visits[sitting] = visit

    def seat(self, sit: Sit, rules: str, table: str | None, now: Moment, *, alone: bool) -> None:
        if rules not in self.menu.rules or (table is not None and table not in self.tables):
            raise RefusedError(Code.NO_SUCH_TABLE, f"This room has no {shown(table or rules)}.")
        check_entry(self.menu.rules[rules], sit)
        table = table or self._vacancies.best(rules, sit, alone=alone)
        if table is None and len(self.tables) >= self._max_tables:
            raise RefusedError(Code.BUSY, f"No {rules} seat is free, and the room may open no more tables.")
        live = self.tables[table] if table else self._open(rules, now)
        if not live.table.state.free_seats and not sit.bot:
            self._make_room(live, now)
        self.play(live, sit, now)

    def _open(self, rules: str, now: Moment) -> LiveTable:
        number = self.shard.number * TABLES_PER_SHARD + self._opened[rules] + 1
        opened = first_round(f"{rules}-{number}", rules, self.menu.rules[rules], now.at)
        shoe = new_shoe(self.chance)
        live = self.add(Table(opened, shoe), shoe, now)
        self._record(live, [opened, *live.table.begin()], now)
        self._relist(live, now)
        return live

    def _make_room(self, live: LiveTable, now: Moment) -> None:
        state = live.table.state
        if not (bots := state.bots_to_spare()):
            return
        bot = min(bots, key=lambda o: (state.is_playing(o), not o.leaving, -o.seat))
        if not bot.leaving:
            self.play(live, Leave(bot.seat, reason=Departure.MADE_ROOM), now)
        if not state.free_seats:
            raise RefusedError(Code.BUSY, "A bot will give you its seat when this round ends.")

    def play(self, live: LiveTable, command: Command, now: Moment) -> None:
        if reason := live.table.state.game.why_unavailable():
            raise RefusedError(Code.NOT_NOW, reason)
        events = live.table.handle(command, now.at)
        self._record(live, events, now)
        if live.table.state.opened_seq > live.table.state.seq - len(events):
            self._adopt_rules(live, now)

    def _adopt_rules(self, live: LiveTable, now: Moment) -> None:
        state = live.table.state
        rules = self.menu.rules.get(state.rules_name, state.rules)
        if rules is not state.rules and rules != state.rules:
            with suppress(RefusedError):  # then at the next round, or once the seats that it lacks are free
                self._record(live, live.table.handle(ChangeRules(rules), now.at), now)
                self._relist(live, now)

    def _record(self, live: LiveTable, events: Sequence[Event], now: Moment) -> None:
        state = live.table.state
        self.output.events.setdefault((state.name, state.rules.game), []).extend(events)
        live.clocks.observe(events, now.clock)
        if state.is_tournament or not _CHANGES.isdisjoint(map(type, events)):
            self._note_changes(live, events, now)
        self._set_alarm(live)

    def _note_changes(self, live: LiveTable, events: Sequence[Event], now: Moment) -> None:
        state = live.table.state
        for event in events:
            match event:
                case Shuffled():
                    self.output.vaults[state.name] = secret_of(state, live.shoe)
                case Joined():
                    self._sittings[event.sitting] = live, event.seat
                case Left():
                    del self._sittings[event.sitting]
                    self.visits.pop(event.sitting, None)
                    self.output.visits[event.sitting] = None
        if live.room != (state.free_seats, len(state.seats), len(state.bots_to_spare())):
            self._relist(live, now)

    def _relist(self, live: LiveTable, now: Moment) -> None:
        self._note_room(live, now)
        self.output.listings[live.table.state.name] = listing_of(live.table.state, closed=live.closed)

    def _note_room(self, live: LiveTable, now: Moment) -> None:
        state = live.table.state
        live.room = state.free_seats, len(state.seats), len(state.bots_to_spare())
        live.closed &= not state.seats
        stays = state.seats or live.closed or state.name == f"{state.rules_name}-1"
        live.closes = inf if stays else now.clock + state.rules.idle_seconds
        self._vacancies.note(state)

    def _set_alarm(self, live: LiveTable) -> None:
        """An alarm that is too early is left to ring, which costs less than moving it at every move."""
        clock = live.clocks.next()
        due = clock[0] if clock else live.closes
        if due < live.alarm and not live.table.state.game.why_unavailable():
            live.alarm = due
            heapq.heappush(self._alarms, (due, live.table.state.name))

    def due(self) -> float:
        return self._alarms[0][0] if self._alarms else inf

    def tick(self, now: Moment) -> None:
        while self.due() <= now.clock:
            alarm, name = heapq.heappop(self._alarms)
            live = self.tables[name]
            if alarm != live.alarm:
                continue
            live.alarm = inf
            clock = live.clocks.next()
            if clock and clock[0] <= now.clock:
                self.play(live, clock[1], now)
            elif live.closes <= now.clock:
                live.closed = True
                self._relist(live, now)
            self._set_alarm(live)
