"""Printing poker rounds as hand histories: PHH, or the text of PokerStars."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from felt.base.errors import FeltError
from felt.engine.interface.events import Event
from felt.games.poker import HOLDEM, OMAHA
from felt.games.poker.phh.export import write_hand
from felt.games.poker.pokerstars import HandWriter
from felt.messages import keys
from felt.storage.store import read_state
from felt.storage.table_logs import TableLog, read_listings
from felt_cli.log_excerpts import place_of, rounds_in, span_of
from felt_cli.room_record import RoomRecord
from felt_cli.viewpoints import PersonView

_POKER = HOLDEM.name, OMAHA.name
_CLOCK = "%Y/%m/%d %H:%M:%S"


def _check_poker(log: TableLog, format_name: str) -> None:
    if log.game not in _POKER:
        raise FeltError(f"{format_name} is a format for poker, and {log.table} plays {log.game}.")


async def print_phh(log: TableLog, round_number: int | None, rounds: AsyncIterator[Sequence[Event]]) -> None:
    """One hand is a .phh file; a whole table's are sections, as in a .phhs file."""
    _check_poker(log, "PHH")
    hands = 0
    async for events in rounds:
        if text := write_hand(events):
            print(text if round_number else f"[{events[0].round}]\n{text}\n", end="")
            hands += 1
    if not hands:
        raise FeltError(
            f"{f'Round {round_number} of ' if round_number else ''}{log.table} has no finished hand."
        )


async def print_pokerstars(room: RoomRecord, name: str, table: str | None, round_number: int | None) -> None:
    """A player's hands at one table, or at each poker table in turn."""
    if table is None:
        logs = [log for log in (await room.logs()).values() if log.game in _POKER]
        place = "the room's poker"
        if not logs:
            raise FeltError("The room has no poker table.")
    else:
        logs = [await room.log(table)]
        place = place_of(logs[0], round_number)
        _check_poker(logs[0], "The text of PokerStars")
    room_id, listings = (await read_state(room.store, keys.DEALER)).room, await read_listings(room.store)
    viewpoint, hands = PersonView(name), 0
    with room.progress("Exporting", sum(log.head for log in logs), printing=True):
        for log in logs:
            # A private table's name is the way in, and hands get posted in public.
            title = f"{listing.rules}-private" if (listing := listings[log.table]).private else log.table
            writer = HandWriter(room_id, title, _dated)
            first, last = await span_of(log, round_number)
            async for events in rounds_in(log, 1 if listing.tournament else first, last):
                seen = viewpoint.seen(events) if events[0].seq >= first else ()
                if seen and (text := writer.write(seen)):
                    print(text, end="\n\n\n")
                    hands += 1
                writer.note_level(events)
    viewpoint.check_seen(place)
    if not hands:
        raise FeltError(f"{name} has no finished hand in {place}.")


def _dated(at: int) -> str:
    """Trackers read the second time, which is New York's."""
    moment = datetime.fromtimestamp(at // 1000, UTC)
    return f"{moment:{_CLOCK}} UTC [{moment.astimezone(ZoneInfo('America/New_York')):{_CLOCK}} ET]"
