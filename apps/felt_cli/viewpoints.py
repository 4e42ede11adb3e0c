"""Whose view of a log a command gives: the host's, a spectator's, a seat's or a person's.

A hidden card belongs to a person, and one seat may have had many. So a seat's view has hidden cards only
if one person alone had that seat in all that is shown.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from felt.base.errors import BadInputError, FeltError, printable, unknown
from felt.base.names import fold_name
from felt.engine.events import Joined, Left, Placed, RoundOpened, RulesChanged
from felt.engine.interface.events import Event
from felt.engine.proof_events import Retired
from felt.engine.views import view
from felt_cli.log_excerpts import rounds_in

if TYPE_CHECKING:  # a file needs no broker
    from felt.storage.table_logs import TableLog


class Viewpoint:
    """The host's, who sees everything. One is made for each log."""

    needs_survey = False  # whether all of the rounds must go through `survey` before any is `seen`

    def survey(self, events: Iterable[Event]) -> None:
        pass

    async def survey_log(self, log: "TableLog", first: int, last: int) -> None:
        if self.needs_survey:
            async for events in rounds_in(log, first, last):
                self.survey(events)
            self.end_survey()

    def end_survey(self) -> None:
        pass

    def seen(self, events: Sequence[Event]) -> Sequence[Event]:
        """Of one round: its events from the first, as far as they were seen. That may be none."""
        return events

    def seen_in_hand(self, events: Sequence[Event], names: Sequence[str]) -> Sequence[Event]:
        """Of a hand history, whose players are listed apart from its events."""
        return events

    def may_know(self, name: str, seat: int) -> bool:
        """Whether what is private to this player in this seat is shown."""
        return True

    def check_seen(self, where: str) -> None:
        """Raises an error if the viewer was in none of the rounds."""


class Spectator(Viewpoint):
    def seen(self, events: Sequence[Event]) -> Sequence[Event]:
        return [view(event, None) for event in events]

    def seen_in_hand(self, events: Sequence[Event], names: Sequence[str]) -> Sequence[Event]:
        viewer = next((name for seat, name in enumerate(names) if self.may_know(name, seat)), None)
        return [view(event, viewer) for event in events]

    def may_know(self, name: str, seat: int) -> bool:
        return False


class SeatView(Spectator):
    """A spectator's view, and the hidden cards of the seat's one player."""

    needs_survey = True

    def __init__(self, seat: int) -> None:
        self._seat, self._most_seats = seat, 0
        self._players: dict[str, None] = {}  # in order of arrival

    def survey(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, RoundOpened) and event.start:
                self._most_seats = max(self._most_seats, event.start.rules.seats)
            self.note_players(_sitters(event))

    def note_players(self, sitters: Iterable[tuple[int, str]]) -> None:
        self._players |= {name: None for seat, name in sitters if seat == self._seat}

    def end_survey(self) -> None:
        if self._seat >= self._most_seats > 0:
            raise FeltError(f"There is no seat {self._seat}; the seats are 0 to {self._most_seats - 1}.")
        if len(self._players) > 1:
            first, second, *others = self._players
            names = f"{first}, {second} and {len(others):,} more" if others else f"{first} and {second}"
            advice = "so no hidden card is shown. For one player's cards, give --name"
            print(printable(f"Seat {self._seat} has had {names}, {advice}."), file=sys.stderr)

    def seen(self, events: Sequence[Event]) -> Sequence[Event]:
        viewer, seen = None, []
        for event in events:
            for seat, name in _sitters(event):
                viewer = name if self.may_know(name, seat) else viewer
            if isinstance(event, Left) and event.seat == self._seat:
                viewer = None
            seen.append(view(event, viewer))
        return seen

    def may_know(self, name: str, seat: int) -> bool:
        return seat == self._seat and len(self._players) == 1 and name in self._players


class PersonView(Spectator):
    """The rounds in which a player had a seat. As on the wire, each is from its opening until they left."""

    def __init__(self, name: str) -> None:
        self._typed, self._folded = name, fold_name(name.strip(" "))
        self._met: set[str] = set()

    def seen(self, events: Sequence[Event]) -> Sequence[Event]:
        viewer, end = None, 0
        for index, event in enumerate(events):
            for _, name in _sitters(event):
                if self._meets(name):
                    viewer, end = name, len(events)
            if isinstance(event, Left) and event.name == viewer:
                end = _end_of_view(events, index)
        return [view(event, viewer) for event in events[:end]]

    def seen_in_hand(self, events: Sequence[Event], names: Sequence[str]) -> Sequence[Event]:
        return super().seen_in_hand(events, names) if any(map(self._meets, names)) else ()

    def may_know(self, name: str, seat: int) -> bool:
        return fold_name(name) == self._folded

    def _meets(self, name: str) -> bool:
        """Whether this player, who is in the log, is the viewer."""
        self._met.add(name)
        return fold_name(name) == self._folded

    def check_seen(self, where: str) -> None:
        if self._folded not in map(fold_name, self._met):
            raise BadInputError(f"In {where}: {unknown('player', self._typed, sorted(self._met))}")


def _end_of_view(events: Sequence[Event], left: int) -> int:
    """What closes a round or a tournament comes all at once, so one who leaves in it has the rest of it."""
    end, closing = left + 1, (Left, Placed, Retired, RulesChanged)
    while end < len(events) and isinstance(events[end], closing) and events[end].at == events[left].at:
        end += 1
    return end


def _sitters(event: Event) -> list[tuple[int, str]]:
    if isinstance(event, RoundOpened):
        return [(seated.seat, seated.name) for seated in event.seats]
    return [(event.seat, event.name)] if isinstance(event, Joined) else []


def viewpoint_of(name: str | None, seat: int | None, *, public: bool) -> Viewpoint:
    if (name is not None) + (seat is not None) + public > 1:
        raise BadInputError("Give only one of --name, --seat and --public.")
    if name is not None:
        return PersonView(name)
    if seat is not None:
        return SeatView(seat)
    return Spectator() if public else Viewpoint()
