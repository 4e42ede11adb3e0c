"""Parts of a log: its rounds, and the events of a round's shoe that lie outside it."""

from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING

from felt.base.errors import FeltError
from felt.base.records import encode
from felt.engine.dealing import dealing_of
from felt.engine.events import CardSource, RoundOpened, Shuffled
from felt.engine.interface.events import Dealt, Event
from felt.engine.proof_events import Retired, Seeded, Withheld
from felt.engine.registry import game_named

if TYPE_CHECKING:  # replaying a file needs no broker, nor the time that its client takes to load
    from felt.storage.table_logs import TableLog

FIELD = "shoe_events"
_PAGE = 256


async def span_of(log: "TableLog", round_number: int | None) -> tuple[int, int]:
    """The first and last `seq` of a round, or of the whole log."""
    if round_number is None:
        return 1, log.head
    if (first := await log.start_of(round_number)) > log.head:
        raise FeltError(
            f"{log.table} has no round {round_number}; it is at round {await log.round_at(log.head)}."
        )
    return first, await log.start_of(round_number + 1) - 1


def place_of(log: "TableLog", round_number: int | None) -> str:
    return f"round {round_number} of {log.table}" if round_number else log.table


async def rounds_in(log: "TableLog", first: int, last: int) -> AsyncIterator[list[Event]]:
    """The events from `first`, which opens a round, to `last`: a round at a time."""
    events: list[Event] = []
    async for page in log.pages(first, last):
        for event in page:
            if events and type(event) is RoundOpened:
                yield events
                events = []
            events.append(event)
    if events:
        yield events


async def event_numbered(log: "TableLog", seq: int) -> Event:
    if seq > log.head:
        raise FeltError(f"{log.table} has no event {seq}; its newest is {log.head}.")
    return await log.event(seq)


async def shoe_events(log: "TableLog", opened: Event, last_round: Sequence[Event] = ()) -> list[Event]:
    """The commitment and seeds of the shoe that an excerpt begins in, and the reveal of the one it ends in.

    They are public, and so the same in every view. Without a `last_round`, the excerpt is one whole round.
    """
    if not isinstance(opened, RoundOpened) or not opened.start or dealing_of(game_named(opened.game)).exposed:
        return []
    found: list[Event] = []
    if proof := opened.start.proof:
        async for event in _onward(log, proof.seq):
            if isinstance(event, Dealt) or event.seq >= opened.seq:
                break
            if isinstance(event, Shuffled | Seeded | Withheld):
                found.append(event)
    ending = last_round[0] if last_round else opened
    assert isinstance(ending, RoundOpened) and ending.start
    in_use, last = ending.start.proof is not None, last_round[-1].seq if last_round else log.head
    async for event in _onward(log, ending.seq):
        if event.round == ending.round and event.seq <= last:
            if isinstance(event, Retired) or _is_new_shoe(event):
                in_use = isinstance(event, Shuffled) and event.root is not None
        elif not in_use or _is_new_shoe(event):
            break
        elif isinstance(event, Retired):
            return [*found, event]
    return found


async def with_shoe_events(
    line: bytes, log: "TableLog", opened: Event, last_round: Sequence[Event] = ()
) -> bytes:
    """The JSON of a `round_opened`, with all else that is needed to verify an excerpt that begins there."""
    events = await shoe_events(log, opened, last_round)
    return b'%s,"%s":%s}' % (line[:-1], FIELD.encode(), encode(events)) if events else line


def _is_new_shoe(event: Event) -> bool:
    return isinstance(event, Shuffled) and event.source is CardSource.NEW_SHOE


async def _onward(log: "TableLog", first: int) -> AsyncIterator[Event]:
    for start in range(first, log.head + 1, _PAGE):
        for event in [event async for event in log.events(start, min(start + _PAGE - 1, log.head))]:
            yield event
