"""Which round `felt replay` tells when no table is named."""

from felt.base.errors import FeltError, unknown
from felt.engine.interface.events import Settled
from felt_bank.ledger import Movement
from felt_bank.snapshot import read_books
from felt_cli.ledger_search import Ledger
from felt_cli.log_excerpts import span_of
from felt_cli.room_record import RoomRecord


async def rounds_played(room: RoomRecord) -> dict[str, int]:
    """The last finished round of each table that has one; the table that finished one latest comes first."""
    ends = [((await log.last_round())[0], name) for name, log in (await room.logs()).items()]
    ends.sort(key=lambda end: end[0].at, reverse=True)
    return {name: opened.round - 1 for opened, name in ends if opened.round > 1}


async def latest_round_of(room: RoomRecord, typed: str) -> tuple[str, int]:
    """With its table. The ledger says where they sat, but has no entry for a round that they drew."""
    head, books = await read_books(room.history)
    if (account := books.account(typed.strip(" "))) is None:
        raise unknown("player", typed, (other.name for other in books.accounts.values()))
    ends: dict[int | None, int] = {}  # the last round of each sitting that is over
    async for _, entry in Ledger(room.history, head).backward(head):
        if entry.name != account.name or not (entry.table and entry.round):
            continue
        if entry.type is Movement.LEFT:
            ends[entry.sitting] = entry.round
            continue
        log = await room.log(entry.table)
        for number in range(ends.get(entry.sitting) or await log.round_at(log.head), entry.round - 1, -1):
            events = [event async for event in log.events(*await span_of(log, number))]
            if any(isinstance(event, Settled) and event.name == account.name for event in events):
                return entry.table, number
    raise FeltError(f"{account.name} has not finished a round yet.")
