import asyncio
import json
from typing import Annotated

from typer import Option

from felt.base.errors import printable
from felt.messages import keys
from felt.storage.archive.archiver import Archiver, backlogs
from felt.storage.archive.segments import ArchiveBusyError, Segment
from felt_cli import options
from felt_cli.progress import progress_bar
from felt_cli.room_record import RoomRecord, on_room

_WAIT_SECONDS = 30
_POLL_SECONDS = 0.2


@on_room(writable=True)
async def archive(
    room: RoomRecord,
    keep: Annotated[
        int | None, Option(metavar="N", min=0, help="Leave each log its newest N entries; by default 2,000.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    keep = room.settings.keep_events if keep is None else keep
    archiver = Archiver(room.store, room.settings.archive or (await room.history.archive()).folder, keep)
    moved = {"events": 0, "ledger_entries": 0, "files": 0, "bytes": 0}
    with progress_bar("Archiving", sum(log.size for log in await backlogs(room.store, keep))) as advance:

        def note(segment: Segment, packed_bytes: int) -> None:
            moved["ledger_entries" if segment.key == keys.LEDGER else "events"] += segment.size
            moved["files"] += 1
            moved["bytes"] += packed_bytes
            advance(segment.size)

        archiver.on_moved = note
        await _move_in_turn(archiver)
    folder = (await room.history.archive()).path
    held = sum(log.old - log.limit for log in await backlogs(room.store, keep))
    if as_json:
        print(json.dumps({**moved, "held": held, "folder": str(folder)}))
        return
    if moved["files"]:
        counts = f"{moved['events']:,} events and {moved['ledger_entries']:,} ledger entries"
        print(printable(f"Moved {counts} to {folder}, where they take {size_in_words(moved['bytes'])}."))
    elif not held:
        newest = f" and its newest {keep:,} events (--keep N)" if keep else ""
        print(f"Nothing is old enough to archive: a table keeps its current shoe{newest}.")
    if held:
        print(f"{held:,} old entries wait for a consumer group; 'felt streams' shows which.")


async def _move_in_turn(archiver: Archiver) -> None:
    """A running room's own archiver may be at work."""
    for _ in range(round(_WAIT_SECONDS / _POLL_SECONDS)):
        try:
            return await archiver.move()
        except ArchiveBusyError:
            await asyncio.sleep(_POLL_SECONDS)
    return await archiver.move()


def size_in_words(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:,.1f} kB"
