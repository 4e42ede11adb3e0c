"""All the tables: opening them, finding a seat, running their clocks, and recording what they do."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random

from felt.errors import Code, RefusedError, shown
from felt.games.events import Event
from felt.protocol.replies import listing_of
from felt.streams.service import Moment
from felt.table.clocks import Clocks
from felt.table.commands import ChangeRules, Command, Leave, Sit
from felt.table.events import Departure, Joined, Left, RoundOpened, Shuffled
from felt.table.menu import Menu, table_order
from felt.table.state import Occupant, TableState
from felt.table.table import Table, check_entry, first_round
from felt_dealer.output import Output, Visit
from felt_dealer.vault import LiveShoe, new_shoe, secret_of


@dataclass
class LiveTable:
    table: Table
    shoe: LiveShoe
    clocks: Clocks
    alarm: float = inf  # no later than its first clock runs out
    room: tuple[int, int, int] = (0, 0, 0)  # free seats, players and bots, as last listed


class Floor:
    def __init__(self, menu: Menu, chance: Random) -> None:
        self.output = Output()
        self.tables: dict[str, LiveTable] = {}
        self.visits: dict[int, Visit] = {}
        self._menu, self._chance = menu, chance
        self._sittings: dict[int, tuple[LiveTable, int]] = {}
        self._opened: Counter[str] = Counter()  # tables, by rules
        self._with_room: defaultdict[str, set[str]] = defaultdict(set)  # or with bots to make some, by rules
        self._alarms: list[tuple[float, str]] = []

    def add(self, table: Table, shoe: LiveShoe, now: Moment) -> LiveTable:
        state = table.state
        live = self.tables[state.name] = LiveTable(table, shoe, Clocks(state, now.clock))
        self._opened[state.rules_name] += 1
        self._sittings |= {occupant.sitting: (live, seat) for seat, occupant in state.seats.items()}
        self._note_room(live)
        self._set_alarm(live)
        return live

    def publish_menu(self, now: Moment) -> None:
        """Bring the tables in line with the settings: each rule set has one, and each plays the new rules."""
        self.output.menu = self._menu
        for live in self.tables.values():
            self._adopt_rules(live, now)
        for name in self._menu.rules:
            if not self._opened[name]:
                self._open(name, now)

    def find(self, sitting: int) -> tuple[LiveTable, Occupant] | None:
        if sitting not in self._sittings:
            return None
        live, seat = self._sittings[sitting]
        return live, live.table.state.seats[seat]

    def remember(self, sitting: int, visit: Visit) -> None:
        self.visits[sitting] = self.output.visits[sitting] = visit

    def seat(self, sit: Sit, rules: str, table: str | None, now: Moment, *, alone: bool) -> None:
        if rules not in self._menu.rules or (table is not None and table not in self.tables):
            raise RefusedError(Code.NO_SUCH_TABLE, f"This room has no {shown(table or rules)}.")
        check_entry(self._menu.rules[rules], sit)
        live = self.tables[table] if table else self._choose(rules, sit, alone) or self._open(rules, now)
        if not live.table.state.free_seats and not sit.bot:
            self._make_room(live, now)
        self.play(live, sit, now)

    def _choose(self, rules: str, sit: Sit, alone: bool) -> LiveTable | None:
        def suits(state: TableState) -> bool:
            same_size = not (sit.players and state.is_tournament and state.seats) or state.size == sit.players
            return same_size and not (alone and state.seats) and bool(state.free_seats or not sit.bot)

        names = [name for name in self._with_room[rules] if suits(self.tables[name].table.state)]
        # Company comes first, so that two who want a duel meet.
        best = min(
            names, key=lambda name: (not self.tables[name].table.state.seats, table_order(name)), default=None
        )
        return self.tables[best] if best else None

    def _open(self, rules: str, now: Moment) -> LiveTable:
        opened = first_round(f"{rules}-{self._opened[rules] + 1}", rules, self._menu.rules[rules], now.at)
        shoe = new_shoe(self._chance)
        live = self.add(Table(opened, shoe), shoe, now)
        self._record(live, [opened, *live.table.begin()], now)
        self._relist(live)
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
        if any(isinstance(event, RoundOpened) for event in events):
            self._adopt_rules(live, now)

    def _adopt_rules(self, live: LiveTable, now: Moment) -> None:
        state = live.table.state
        rules = self._menu.rules.get(state.rules_name, state.rules)
        if rules is not state.rules and rules != state.rules:
            with suppress(RefusedError):  # then at the next round, or once the seats that it lacks are free
                self._record(live, live.table.handle(ChangeRules(rules), now.at), now)
                self._relist(live)

    def _record(self, live: LiveTable, events: Sequence[Event], now: Moment) -> None:
        state = live.table.state
        self.output.events.setdefault((state.name, state.rules.game), []).extend(events)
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
            self._relist(live)
        live.clocks.observe(events, now.clock)
        self._set_alarm(live)

    def _relist(self, live: LiveTable) -> None:
        self.output.listings[live.table.state.name] = listing_of(live.table.state)
        self._note_room(live)

    def _note_room(self, live: LiveTable) -> None:
        state = live.table.state
        live.room = state.free_seats, len(state.seats), len(state.bots_to_spare())
        if state.free_seats or state.bots_to_spare():
            self._with_room[state.rules_name].add(state.name)
        else:
            self._with_room[state.rules_name].discard(state.name)

    def _set_alarm(self, live: LiveTable) -> None:
        """An alarm that is too early is left to ring, which costs less than moving it at every move."""
        clock = live.clocks.next()
        if clock and clock[0] < live.alarm and not live.table.state.game.why_unavailable():
            live.alarm = clock[0]
            heapq.heappush(self._alarms, (live.alarm, live.table.state.name))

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
            self._set_alarm(live)
