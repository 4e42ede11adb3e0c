"""`felt streams`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from felt.engine.menu import table_order
from felt.messages import keys
from felt.storage.archive.history import is_record, read_marks
from felt.storage.redis.store import RedisStore
from felt.storage.store import WriterState, read_heads, read_shards
from felt_terminal.screen import Screen

_LETTERS_SHOWN = 10


def _readers(shards: Sequence[keys.Shard]) -> dict[str, keys.Writer]:
    """Who keeps a cursor in each stream."""
    pairs = [((shard.commands, shard), (shard.credits, shard), (shard.feed, keys.BANK)) for shard in shards]
    return dict(chain(*pairs)) | {keys.REQUESTS: keys.BANK, keys.ADMIN: keys.BANK}


async def stream_keys(store: RedisStore) -> list[str]:
    """Every stream but the vaults, which are not for reading."""
    shards = await read_shards(store)
    writers = [*shards, keys.BANK]
    written = {key for writer in writers for key in await read_heads(store, writer)}
    logs = sorted(filter(is_record, written - {keys.LEDGER}), key=table_order)
    dead = [writer.dead for writer in writers if writer.dead in written]
    return [*_readers(shards), keys.ANSWERS, keys.LEDGER, *logs, *dead]


def _title(writer: keys.Writer) -> str:
    return f"dealer {writer.number}" if isinstance(writer, keys.Shard) and writer.number else writer.role


async def show_streams(store: RedisStore, *, as_json: bool) -> None:
    shards = await read_shards(store)
    writers, readers = [*shards, keys.BANK], _readers(shards)
    states = {writer: WriterState(await store.mapping(writer.state)) for writer in writers}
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
    if as_json:
        print(json.dumps({"streams": streams, "working": working, "set_aside": letters}))
        return
    screen = Screen()
    rows = (["" if cell is None else cell for cell in stream.values()] for stream in streams)
    screen.table(("Stream", "Length", "Archived", "Reader", "Behind"), rows)
    screen.say()
    screen.say(
        " ".join(f"The {role} is {'at work' if up else 'not running'}." for role, up in working.items())
    )
    for letter in letters:
        screen.say(f"Set aside: {letter['id']} of {letter['stream']}: {letter['error']}", "yellow")
