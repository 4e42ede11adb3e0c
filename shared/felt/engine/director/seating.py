"""Who sits where in a tournament: the draw, balancing, and breaking tables.

So many players need so many tables, and those are always the lowest numbers. Any higher one is broken.
"""

from collections.abc import Mapping
from math import ceil
from random import Random
from typing import Protocol

from felt.engine.commands import Command, Direct
from felt.engine.events import Arrival, Belongings, Departure, Joined, Left
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.state import Occupant
from felt.engine.table import Table
from felt.engine.tournament.names import BIG_BLIND_SEAT, table_name
from felt.engine.tournament.schedule import first_rules
from felt.engine.tournament.sheet import Sheet


class House(Protocol):
    """Whoever keeps the tables, and records what happens at them. It knows the time."""

    def open(self, name: str, rules: Rules) -> Table: ...

    def run(self, table: Table, command: Command) -> list[Event]: ...


class Seating:
    def __init__(self, sheet: Sheet, tables: Mapping[int, Table], house: House, chance: Random) -> None:
        self.tables = dict(tables)  # by number
        self._sheet, self._house, self._chance = sheet, house, chance

    def in_use(self) -> dict[int, Table]:
        return {number: table for number, table in sorted(self.tables.items()) if table.state.seats}

    def players(self) -> list[tuple[Table, Occupant]]:
        return [
            (table, who) for table in self.in_use().values() for _, who in sorted(table.state.seats.items())
        ]

    def table(self, number: int) -> Table:
        """It is opened when it is first needed."""
        if number not in self.tables:
            self._sheet.tables.append(number)
            name = table_name(self._sheet.name, number)
            self.tables[number] = self._house.open(name, first_rules(self._sheet.rules))
        return self.tables[number]

    def draw(self, field: int) -> tuple[Table, int]:
        """A seat at random, at one of the shortest of the tables that so many players need."""
        counts = self._counts(field)
        table = self.table(self._chance.choice([n for n in counts if counts[n] == min(counts.values())]))
        return table, self._chance.choice(_free_seats(table))

    def rearrange(self) -> None:
        """As far as can be done now, since nobody is taken from a table with a hand in play."""
        field = self._sheet.players_left
        for table in self._to_break(field):
            if table.state.play is None:
                movers = list(table.state.seats.values())
                for who in self._chance.sample(movers, len(movers)):
                    self._move(who, table, *self.draw(field))
        while not self._to_break(field) and self._balance(self._counts(field)):
            pass
        if not self._to_break(field):
            self._find_an_opponent()

    def short_tables(self) -> set[int]:
        """Those that wait for a player, who comes when a larger table has finished its hand."""
        field = self._sheet.players_left
        counts = self._counts(field)
        enough = 2 if self._to_break(field) else max(2, max(counts.values()) - 1)
        return {number for number, count in counts.items() if count < enough}

    def _counts(self, field: int) -> dict[int, int]:
        numbers = range(1, ceil(field / self._sheet.rules.seats) + 1)
        return {n: len(self.tables[n].state.seats) if n in self.tables else 0 for n in numbers}

    def _to_break(self, field: int) -> list[Table]:
        needed = self._counts(field)
        return [table for number, table in reversed(self.in_use().items()) if number not in needed]

    def _balance(self, counts: dict[int, int]) -> bool:
        """Whether a player has been moved from one of the largest tables to the shortest."""
        shortest, most = min(counts, key=counts.__getitem__), max(counts.values())
        largest = [self.tables[n] for n in counts if counts[n] == most and self.tables[n].state.play is None]
        if most - counts[shortest] < 2 or not largest:
            return False
        self._move_one(largest[-1], self.table(shortest))
        return True

    def _find_an_opponent(self) -> None:
        """At tables of two, an odd player waits. They must not wait on two who only fold to each other."""
        tables = self.in_use().values()
        alone = [table for table in tables if len(table.state.seats) == 1 and not _is_deserted(table)]
        pairs = [table for table in tables if len(table.state.seats) == 2 and table.state.play is None]
        for target, source in zip(alone, filter(_is_deserted, pairs), strict=False):
            self._move_one(source, target)

    def _move_one(self, source: Table, target: Table) -> None:
        """Whoever is next for the big blind moves to the free seat that the big blind reaches first."""
        who = source.state.seats[_next_for_big_blind(source, list(source.state.seats))]
        self._move(who, source, target, _next_for_big_blind(target, _free_seats(target)))

    def _move(self, who: Occupant, source: Table, target: Table, seat: int) -> None:
        old, new = source.state, target.state
        joined = Joined(
            seat=seat,
            name=who.name,
            sitting=who.sitting,
            chips=who.chips,
            bot=who.bot,
            promise=old.shoe.promises.get(who.seat),
            tournament=self._sheet.name,
            moved_from=old.name,
            brings=Belongings(last_id=who.last_id, out=who.out, leaving=who.leaving, notes=who.notes),
        )
        self._house.run(target, Direct(joined))
        left = Left(
            seat=who.seat,
            name=who.name,
            sitting=who.sitting,
            chips=who.chips,
            reason=Departure.MOVED,
            tournament=self._sheet.name,
            moved_to=new.name,
            arrival=Arrival(seat=seat, after=new.opened.seq - 1, seq=new.seq, rule_set=new.rules),
        )
        self._house.run(source, Direct(left))


def _is_deserted(table: Table) -> bool:
    return all(who.is_absent for who in table.state.seats.values())


def _free_seats(table: Table) -> list[int]:
    return [seat for seat in range(table.state.rules.seats) if seat not in table.state.seats]


def _next_for_big_blind(table: Table, seats: list[int]) -> int:
    state = table.state
    last = (state.play.carry() if state.play else state.carry).get(BIG_BLIND_SEAT, -1)
    return min(seats, key=lambda seat: (seat <= last, seat))
