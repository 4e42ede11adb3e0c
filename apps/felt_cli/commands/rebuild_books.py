"""`felt rebuild-books`."""

import secrets

from felt_bank.snapshot import ledger_head, rebuild_snapshot
from felt_cli import options
from felt_cli.room_record import RoomRecord, read_room


def rebuild_books(
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    config: options.Config = None,
) -> None:
    read_room(config, data, redis, _rebuild, archive, writable=True)


async def _rebuild(room: RoomRecord) -> None:
    with room.progress("Reading the ledger", await ledger_head(room.store)):
        entries, books = await rebuild_snapshot(room.history, secrets.token_hex(8))
    print(f"The bank has a new snapshot. Ledger entries: {entries:,}; accounts: {len(books.accounts):,}.")
