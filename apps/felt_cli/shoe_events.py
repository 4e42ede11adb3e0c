"""The events of a round's shoe that lie outside the round: its commitment, its seeds and its reveal."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from felt.base.records import encode
from felt.engine.events import CardSource, RoundOpened, Shuffled
from felt.engine.interface.events import Dealt, Event
from felt.engine.proof_events import Retired, Seeded, Withheld
from felt.engine.registry import game_named

if TYPE_CHECKING:
    from felt.storage.table_logs import TableLog

FIELD = "shoe_events"
_PAGE = 256


async def shoe_events(log: "TableLog", opened: Event) -> list[Event]:
    """They are public, and so the same in every view."""
    if not isinstance(opened, RoundOpened) or not opened.start or game_named(opened.game).exposed:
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
