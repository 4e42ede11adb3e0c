import json
from collections.abc import Iterator
from contextlib import suppress

from felt.base.errors import printable
from felt.messages import keys
from felt.storage.archive.history import is_record, read_marks
from felt.storage.groups import MAX_HELD, Standing, read_standings
from felt.storage.store import read_shards, read_state
from felt_cli import options
from felt_cli.room_record import RoomRecord, on_room
from felt_cli.stream_readers import cursor_owners, stream_keys
from felt_terminal.screen import Screen

_LETTERS_SHOWN = 10


@on_room(with_archive=False)
async def streams(room: RoomRecord, as_json: options.Json = False) -> None:
    store = room.store
    shards = await read_shards(store)
    writers, readers = [*shards, keys.BANK], cursor_owners(shards)
    states = {writer: await read_state(store, writer) for writer in writers}
    marks = {key: mark for writer in writers for key, mark in (await read_marks(store, writer)).items()}
    streams: list[dict[str, str | int | None]] = []
    for key in await stream_keys(store):
        reader = readers.get(key)
        behind = sum([1 async for _ in store.entries(key, states[reader].cursor(key).id)]) if reader else None
        streams.append(
            {
                "stream": key,
                "length": await store.length(key),
                "archived": marks.get(key, 0) if is_record(key) else None,
                "reader": _title(reader) if reader else None,
                "behind": behind,
            }
        )
    working = {_title(writer): await store.is_at_work(writer) for writer in writers}
    letters = []
    for writer in writers:
        for entry in reversed(await store.newest(writer.dead, _LETTERS_SHOWN)):
            with suppress(ValueError, KeyError, TypeError):
                letters.append(
                    {field: json.loads(entry.data)[field] for field in ("stream", "id", "error", "data")}
                )
    standings = await read_standings(store)
    if as_json:
        groups = [standing._asdict() for standing in standings]
        print(json.dumps({"streams": streams, "groups": groups, "working": working, "set_aside": letters}))
        return
    screen = Screen()
    rows = (["" if cell is None else cell for cell in stream.values()] for stream in streams)
    screen.table(("Stream", "Length", "Archived", "Reader", "Behind"), rows)
    screen.say()
    if standings:
        _show_groups(screen, standings)
    screen.say(
        " ".join(f"The {role} is {'at work' if up else 'not running'}." for role, up in working.items())
    )
    for letter in letters:
        screen.say(f"Set aside: {letter['id']} of {letter['stream']}: {letter['error']}", "yellow")


def _show_groups(screen: Screen, standings: list[Standing]) -> None:
    rows = (
        (s.stream, s.group, s.consumers, s.lag, s.pending, "?" if s.missed is None else s.missed)
        for s in standings
    )
    screen.table(("Stream", "Group", "Consumers", "Lag", "Pending", "Missed"), rows)
    for standing in standings:
        for warning in _warnings(standing):
            screen.say(printable(f"The group {standing.group} on {standing.stream} {warning}."), "yellow")
    screen.say()


def _warnings(standing: Standing) -> Iterator[str]:
    if standing.missed is None or standing.dropped is None:
        yield "may miss entries, since trimming does not wait on that stream"
        return
    if late := standing.missed - standing.dropped:
        yield f"began after {late:,} entries had been trimmed, so it does not have the whole history"
    if standing.dropped:
        yield f"has lost {standing.dropped:,} entries: trimming gave up waiting, at {MAX_HELD:,} behind"


def _title(writer: keys.Writer) -> str:
    return f"dealer {writer.number}" if isinstance(writer, keys.Shard) and writer.number else writer.role
