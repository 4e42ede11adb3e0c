"""Parts of a log: one round, one seat's view, and the events of a round's shoe that lie outside it."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from felt.base.errors import FeltError
from felt.base.records import encode
from felt.engine.dealing import dealing_of
from felt.engine.events import CardSource, Joined, Left, RoundOpened, Shuffled
from felt.engine.interface.events import Dealt, Event
from felt.engine.proof_events import Retired, Seeded, Withheld
from felt.engine.registry import game_named
from felt.engine.views import view

if TYPE_CHECKING:  # replaying a file needs no broker, nor the time that its client takes to load
    from felt.storage.table_logs import TableLog

FIELD = "shoe_events"
_PAGE = 256


class SeatViewer:
    """Shows each event as whoever sat in a seat at that time saw it; with no seat, as a spectator did."""

    def __init__(self, seat: int | None) -> None:
        self._seat = seat
        self._name: str | None = None

    def __call__(self, event: Event) -> Event:
        match event:
            case RoundOpened():
                if event.start and (self._seat or 0) >= (seats := event.start.rules.seats):
                    raise FeltError(f"There is no seat {self._seat}; the seats are 0 to {seats - 1}.")
                self._name = next((seated.name for seated in event.seats if seated.seat == self._seat), None)
            case Joined() | Left() if event.seat == self._seat:
                self._name = event.name if isinstance(event, Joined) else None
        return view(event, self._name)


async def span_of(log: "TableLog", round_number: int | None) -> tuple[int, int]:
    """The first and last `seq` of a round, or of the whole log."""
    if round_number is None:
        return 1, log.head
    if (first := await log.start_of(round_number)) > log.head:
        raise FeltError(
            f"{log.table} has no round {round_number}; it is at round {await log.round_at(log.head)}."
        )
    return first, await log.start_of(round_number + 1) - 1


async def shoe_events(log: "TableLog", opened: Event) -> list[Event]:
    """Its commitment, its seeds and its reveal. They are public, and so the same in every view."""
    if not isinstance(opened, RoundOpened) or not opened.start or dealing_of(game_named(opened.game)).exposed:
        return []
    found: list[Event] = []
    if proof := opened.start.proof:
        async for event in _onward(log, proof.seq):
            if isinstance(event, Dealt) or event.seq >= opened.seq:
                break
            if isinstance(event, Shuffled | Seeded | Withheld):
                found.append(event)
    in_use = proof is not None
    async for event in _onward(log, opened.seq):
        if event.round == opened.round:
            if isinstance(event, Retired) or _is_new_shoe(event):
                in_use = isinstance(event, Shuffled) and event.root is not None
        elif not in_use or _is_new_shoe(event):
            break
        elif isinstance(event, Retired):
            return [*found, event]
    return found


async def with_shoe_events(line: bytes, log: "TableLog", opened: Event) -> bytes:
    """The JSON of a `round_opened`, with all else that is needed to verify that round alone."""
    events = await shoe_events(log, opened)
    return b'%s,"%s":%s}' % (line[:-1], FIELD.encode(), encode(events)) if events else line


def _is_new_shoe(event: Event) -> bool:
    return isinstance(event, Shuffled) and event.source is CardSource.NEW_SHOE


async def _onward(log: "TableLog", first: int) -> AsyncIterator[Event]:
    for start in range(first, log.head + 1, _PAGE):
        for event in [event async for event in log.events(start, min(start + _PAGE - 1, log.head))]:
            yield event
