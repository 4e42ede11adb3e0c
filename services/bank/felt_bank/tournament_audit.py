"""What no one table's log can show of a tournament: that its chips are conserved, and its pool paid out."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from felt.engine.events import Departure, Joined, Left, RoundOpened
from felt.engine.interface.events import Event, Settled
from felt.engine.tournament.events import Paid, Payment
from felt.engine.tournament.standings import Stage, Standings


class _Move(NamedTuple):
    name: str
    sitting: int
    chips: int
    origin: str
    destination: str


class TournamentAudit:
    """Give it each table's events in their order. The tables may come in any."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._faults: list[str] = []
        self._stack = 0  # that the rules give a newcomer
        self._chips: Counter[str] = Counter()  # by table: all that has come to it, less all that has gone
        self._moves: Counter[_Move] = Counter()  # departures less arrivals
        self._seated = self._winners = 0
        self._paid_in = self._refunded = 0
        self._won: Counter[str] = Counter()  # by player

    def add(self, table: str, event: Event) -> None:
        match event:
            case RoundOpened():
                self._stack = getattr(event.start and event.start.rules, "stack", 0)
                if (chips := sum(seat.chips for seat in event.seats)) != self._chips[table]:
                    due, self._chips[table] = self._chips[table], chips
                    self._faults.append(
                        f"round {event.round} of {table} opens with {chips:,} chips, not {due:,}"
                    )
            case Joined():
                self._arrive(table, event)
            case Left():
                self._depart(table, event)
            case Settled() if event.tournament != self._name:
                self._faults.append(f"event {event.seq} of {table} settles in the bank's chips")
            case Paid(why=Payment.REFUND):
                self._refunded += event.amount
            case Paid():
                self._won[event.name] += event.amount

    def _arrive(self, table: str, event: Joined) -> None:
        self._seated += 1
        self._chips[table] += event.chips
        self._paid_in += event.entry
        if event.moved_from:
            self._moves[_Move(event.name, event.sitting, event.chips, event.moved_from, table)] -= 1
        elif event.chips != self._stack:
            self._faults.append(f"{event.name} enters with {event.chips:,} chips, not {self._stack:,}")

    def _depart(self, table: str, event: Left) -> None:
        self._seated -= 1
        self._chips[table] -= event.chips
        if event.moved_to:
            self._moves[_Move(event.name, event.sitting, event.chips, table, event.moved_to)] += 1
        elif event.reason is Departure.FINISHED and event.chips and not event.called_off:
            self._winners += 1

    def problems(self, standings: Standings | None) -> list[str]:
        """`standings` must have been read before the logs."""
        faults = [*self._faults, *self._chip_faults(), *self._pool_faults(standings)]
        return [f"The tournament {self._name}: {fault}." for fault in faults]

    def _chip_faults(self) -> Iterator[str]:
        for (name, _, chips, origin, destination), surplus in self._moves.items():
            if surplus > 0:
                yield f"{name} leaves {origin} with {chips:,} chips, which never reach {destination}"
            elif surplus < 0:
                yield f"{name} comes to {destination} with {chips:,} chips, which never left {origin}"
        if self._winners > 1:
            yield f"{self._winners} players finish with chips"

    def _pool_faults(self, standings: Standings | None) -> Iterator[str]:
        paid_out = self._refunded + self._won.total()
        finished = standings if standings and standings.state is Stage.FINISHED else None
        if paid_out > self._paid_in or (paid_out < self._paid_in and (finished or not self._seated)):
            yield f"its pool took {self._paid_in:,} chips, and has paid {paid_out:,}"
        if finished and not finished.called_off:
            listed = Counter({place.name: place.prize for place in finished.places})
            for name in sorted(listed.keys() | self._won.keys()):
                if listed[name] != self._won[name]:
                    yield f"{name} was paid {self._won[name]:,}, but the standings say {listed[name]:,}"
