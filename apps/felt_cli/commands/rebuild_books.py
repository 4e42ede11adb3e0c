import secrets

from felt_bank.snapshot import ledger_head, rebuild_snapshot
from felt_cli.room_record import RoomRecord, on_room


@on_room(writable=True)
async def rebuild_books(room: RoomRecord) -> None:
    with room.progress("Reading the ledger", await ledger_head(room.store)):
        entries, books = await rebuild_snapshot(room.history, secrets.token_hex(8))
    print(f"The bank has a new snapshot. Ledger entries: {entries:,}; accounts: {len(books.accounts):,}.")
