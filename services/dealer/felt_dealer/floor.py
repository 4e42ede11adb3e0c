"""All the tables: opening them, finding a seat, running their clocks, and recording what they do.

Only a table that plays the menu's rules takes newcomers. So the buy-in that the bank works out from the menu
is one that the table takes, and nobody begins a game under rules that the host has since changed.
A player's own table keeps its rules, whatever becomes of the menu, and takes those who ask for it by name.
A tournament's tables are on the floor too, but all that is asked of them goes through its director.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from random import Random

from felt.base.errors import Code, RefusedError, shown
from felt.base.limits import MAX_TABLES, TABLES_PER_SHARD
from felt.cards.provable import ProvableShoe
from felt.engine.clocks import Clocks
from felt.engine.commands import CallOff, ChangeRules, Command, Leave, Pause, Resume, Sit
from felt.engine.events import Departure, Joined, Left, RulesChanged, Shuffled
from felt.engine.formats import format_of
from felt.engine.formats.freezeout import Freezeout
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.menu import Menu, rules_of_table
from felt.engine.player_events import Paused, Pauser, Resumed
from felt.engine.state import Occupant
from felt.engine.table import Table, first_round
from felt.engine.tournament.rules import TournamentRules
from felt.engine.tournament.sheet import Sheet
from felt.messages import keys
from felt.messages.batch import Moment
from felt.messages.kinds import OwnTable
from felt.protocol.own_tables import own_rules
from felt.protocol.replies import Listing, listing_of
from felt_dealer.alarms import Alarms
from felt_dealer.freezeouts import Freezeouts
from felt_dealer.live_table import LiveTable
from felt_dealer.output import Output, Visit
from felt_dealer.own_tables import OwnTables
from felt_dealer.tournaments import Tournaments, is_tournament
from felt_dealer.vacancies import Vacancies
from felt_dealer.vault import secret_of

_CHANGES = frozenset(
    (Shuffled, Joined, Left, RulesChanged, Paused, Resumed)
)  # of more than a table's own state


class Floor:
    def __init__(
        self,
        menu: Menu,
        chance: Random,
        shard: int = 0,
        max_tables: int = MAX_TABLES,
        stopped: set[str] | None = None,
    ) -> None:
        self.output = Output()
        self.tables: dict[str, LiveTable] = {}
        self.visits: dict[int, Visit] = {}
        self.menu, self.chance, self.shard, self._max_tables = menu, chance, keys.shard(shard), max_tables
        self._sittings: dict[int, tuple[LiveTable, int]] = {}
        self.opened: Counter[str] = Counter()  # the room's tables, by rules; a tournament's count as one
        self.tournaments, self.freezeouts = Tournaments(self), Freezeouts()
        self._own = OwnTables(self.shard, chance, max_tables)
        self.paused = False  # by the host, so that a table that opens is paused too
        self._vacancies = Vacancies()
        self.alarms = Alarms(self.tables, set() if stopped is None else stopped)

    def add(
        self,
        table: Table,
        shoe: ProvableShoe,
        now: Moment,
        listing: Listing | None = None,
        *,
        private: bool = False,
    ) -> LiveTable:
        state, closed = table.state, bool(listing and listing.closed)
        live = LiveTable(table, shoe, Clocks(table, now.clock), listing, closed=closed)
        live.private = private or bool(listing and listing.private)
        self.tables[state.name] = live
        if state.tournament in (None, state.name):
            if state.opener:
                self._own.add(state.opener, state.name)
            else:
                self.opened[state.rules_name] += 1
        self._sittings |= {occupant.sitting: (live, seat) for seat, occupant in state.seats.items()}
        self.relist(live, now)
        self.alarms.set(live)
        return live

    def publish_menu(self, now: Moment) -> None:
        """Bring the tables in line with the settings: each rule set has one, and each plays the new rules."""
        self.output.menu = self.menu
        for live in self.tables.values():
            self._adopt_rules(live, now)
        for name, rules in self.menu.rules.items():
            if not (self.opened[name] or self.shard.number or is_tournament(rules)):
                self._open(name, now)
        self.tournaments.follow_menu(now)

    def find(self, sitting: int) -> tuple[LiveTable, Occupant] | None:
        if sitting not in self._sittings:
            return None
        live, seat = self._sittings[sitting]
        return live, live.table.state.seats[seat]

    def remember(self, sitting: int, visit: Visit) -> None:
        self.visits[sitting] = self.output.visits[sitting] = visit

    def seat(self, sit: Sit, rules: str, table: str | None, now: Moment, *, alone: bool) -> None:
        if table in self.tables and self.tables[table].table.state.tournament:
            self.tournaments.enter(sit, rules, table, now, alone=alone)
            return
        if table in self.tables and (own := self.tables[table]).table.state.opener:
            self._seat_at(own, sit, now)
            return
        if rules not in self.menu.rules or (table is not None and table not in self.tables):
            raise self.lacks(table or rules)
        format_of(self.menu.rules[rules]).check_entry(self.menu.rules[rules], sit)
        if table is None and is_tournament(self.menu.rules[rules]):
            self.tournaments.enter(sit, rules, None, now, alone=alone)
            return
        if (table := table or self._vacancies.best(rules, sit, alone=alone)) is None:
            self.check_room(rules)
        live = self.tables[table] if table else self._open(rules, now)
        if not self._plays_the_menu(live):
            raise live.outdated()
        self._seat_at(live, sit, now)

    def lacks(self, name: str) -> RefusedError:
        """For one who asks for a table or a rule set that is not here."""
        if is_tournament(self.menu.rules.get(rules_of_table(name))):
            return RefusedError(
                Code.NO_SUCH_TABLE, f"No tournament is under way at {shown(name)}; it may be over."
            )
        return RefusedError(Code.NO_SUCH_TABLE, f"This room has no {shown(name)}.")

    def check_room(self, rules: str) -> None:
        if len(self.tables) >= self._max_tables:
            raise RefusedError(Code.BUSY, f"No {rules} seat is free, and the room may open no more tables.")

    def seat_opener(self, sit: Sit, rules: str, own: OwnTable, now: Moment) -> None:
        """Every check comes first, so that a refusal leaves no table behind."""
        if (base := self.menu.rules.get(rules)) is None:
            raise self.lacks(rules)
        rule_set = own_rules(base, dict(own.rule_set))  # the menu may have changed since the edge checked
        format_of(rule_set).check_entry(rule_set, sit)
        self._own.check_room_for(sit.name)
        if len(self.tables) >= self._max_tables:
            raise RefusedError(Code.BUSY, "The room may open no more tables.")
        name = self._own.new_name(rules, sit.sitting, private=own.private)
        if isinstance(rule_set, TournamentRules) and rule_set.tournament:
            sheet = Sheet(
                name=name, rules_name=rules, rules=rule_set, own=True, private=own.private, opener=sit.name
            )
            self.tournaments.open(sheet, now)
            self.tournaments.enter(sit, rules, name, now, alone=False)
        else:
            self.play(self.begin(name, rules, rule_set, now, sit.name, private=own.private), sit, now)

    def _seat_at(self, live: LiveTable, sit: Sit, now: Moment) -> None:
        if not (live.table.free_seats or sit.bot or sit.name in live.table.state.barred):
            format_of(rules := live.table.state.rules).check_entry(rules, sit)
            self._make_room(live, now)
        self.play(live, sit, now)

    def pause(self, table: str | None, now: Moment, *, paused: bool) -> None:
        """For the host. Resuming the whole room leaves a table that only its opener has paused."""
        if table is None:
            self.paused = self.output.paused = paused
        self.tournaments.pause(table, now, paused=paused)
        for name in self.tables if table is None else self.tables.keys() & {table}:
            live = self.tables[name]
            is_meant = paused or table or live.table.state.paused is Pauser.HOST
            if is_meant and name not in self.alarms.stopped and not live.table.state.tournament:
                with suppress(RefusedError):  # it is so already
                    self.play(live, Pause() if paused else Resume(), now)

    def next_name(self, rules: str) -> str:
        return f"{rules}-{self.shard.number * TABLES_PER_SHARD + self.opened[rules] + 1}"

    def _open(self, rules: str, now: Moment) -> LiveTable:
        return self.begin(self.next_name(rules), rules, self.menu.rules[rules], now)

    def begin(
        self,
        name: str,
        rules: str,
        rule_set: Rules,
        now: Moment,
        opener: str | None = None,
        *,
        private: bool = False,
    ) -> LiveTable:
        opened, shoe = first_round(name, rules, rule_set, now.at, opener), ProvableShoe(self.chance)
        live = self.add(Table(opened, shoe), shoe, now, private=private)
        self._record(live, [opened, *live.table.begin()], now)
        if self.paused and not live.table.state.tournament:
            self.play(live, Pause(), now)
        return live

    def _make_room(self, live: LiveTable, now: Moment) -> None:
        table = live.table
        if not (bots := table.bots_to_spare()):
            return
        bot = min(bots, key=lambda o: (table.is_playing(o), not o.leaving, -o.seat))
        if not bot.leaving:
            self.play(live, Leave(bot.seat, reason=Departure.MADE_ROOM), now)
        if not table.free_seats:
            raise RefusedError(Code.BUSY, "A bot will give you its seat when this round ends.")

    def play(self, live: LiveTable, command: Command, now: Moment) -> None:
        if reason := live.table.state.game._why_unavailable():
            raise RefusedError(Code.NOT_NOW, reason)
        if live.table.state.tournament:
            self.tournaments.play(live, command, now)
            return
        self.run(live, command, now)
        if live.table.state.play is None:
            self._adopt_rules(live, now)

    def run(self, live: LiveTable, command: Command, now: Moment) -> list[Event]:
        events = live.table.handle(command, now.at)
        self._record(live, events, now)
        return events

    def _plays_the_menu(self, live: LiveTable) -> bool:
        state = live.table.state
        rules = self.menu.rules.get(state.rules_name)
        return rules is state.rules or rules == state.rules

    def _adopt_rules(self, live: LiveTable, now: Moment) -> None:
        state = live.table.state
        if self._plays_the_menu(live) or state.opener or state.tournament:
            return
        rules = self.menu.rules.get(state.rules_name)
        may_stay = rules and format_of(rules).can_take_over(live.table.format, rules)
        if live.table.format.is_gathering and not may_stay:  # nobody else could join them
            self.run(live, CallOff(), now)
        if rules:
            with suppress(RefusedError):  # then at the next round, or once the seats that it lacks are free
                self.run(live, ChangeRules(rules), now)

    def _record(self, live: LiveTable, events: Sequence[Event], now: Moment) -> None:
        state = live.table.state
        self.output.events.setdefault((state.name, state.rules.game), []).extend(events)
        live.clocks.observe(events, now.clock)
        if state.players or live.table.format.is_locked or not _CHANGES.isdisjoint(map(type, events)):
            self._note_changes(live, events, now)
        self.alarms.set(live)

    def _note_changes(self, live: LiveTable, events: Sequence[Event], now: Moment) -> None:
        state = live.table.state
        for event in events:
            match event:
                case Shuffled():
                    self.output.vaults[state.name] = secret_of(state, live.shoe)
                case Joined():
                    self._sittings[event.sitting] = live, event.seat
                case Left(moved_to=None):
                    del self._sittings[event.sitting]
                    self.visits.pop(event.sitting, None)
                    self.output.visits[event.sitting] = None
                case RulesChanged() | Paused() | Resumed():
                    self.relist(live, now)
        if live.room != live.room_now():
            self.relist(live, now)
        is_freezeout = isinstance(live.table.format, Freezeout)
        if is_freezeout and (standings := self.freezeouts.follow(state, events, private=live.private)):
            self.output.standings[standings.name] = standings

    def relist(self, live: LiveTable, now: Moment) -> None:
        state = live.table.state
        live.room = live.room_now()
        if state.tournament:
            live.closed = not state.seats and (live.closed or state.name != state.tournament)
            self._list(live, free=self.tournaments.free_seats(live.table))
            return
        takes_newcomers = bool(state.opener) or self._plays_the_menu(live)
        is_first = state.name == f"{state.rules_name}-1"
        offered = self.menu.rules.get(state.rules_name)
        if (offered is None or is_tournament(offered)) and not state.opener:
            live.closed = not state.seats
        elif state.seats or is_first:
            live.closed = False
        stays = state.seats or live.closed or is_first
        live.closes = inf if stays else now.clock + state.rules.idle_seconds
        if not state.opener:
            self._vacancies.note(live.table, takes_newcomers=takes_newcomers)
        self._list(live, free=0 if state.seats and not takes_newcomers else None)

    def _list(self, live: LiveTable, free: int | None) -> None:
        """With `free` given, that is all the room there is, and no bot makes more."""
        listing = listing_of(live.table, closed=live.closed, private=live.private)
        if free is not None:
            listing = listing.model_copy(update={"free": free, "bots": 0})
        if listing != live.listing:
            live.listing = self.output.listings[listing.table] = listing

    def tick(self, now: Moment, *, counts_from: float = -inf, counts_until: float = inf) -> None:
        for live, command in self.alarms.ringing(now.clock, counts_from, counts_until):
            if command is None:
                self.close(live, now)
            else:
                with self.alarms.guarding(live.table):
                    self.play(live, command, now)

    def close(self, live: LiveTable, now: Moment) -> None:
        live.closed, state = True, live.table.state
        self.relist(live, now)
        if state.opener and state.tournament in (None, state.name):
            self._own.remove(state.opener, state.name)
        if state.opener or state.tournament:  # which is never opened again
            del self.tables[state.name]
