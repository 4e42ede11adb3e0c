"""`felt streams`."""

import json
from contextlib import suppress

from felt.streams import keys
from felt.streams.redis_store import RedisStore
from felt.streams.store import DeskState, read_heads
from felt.table.menu import table_order
from felt_terminal.screen import Screen

_LETTERS_SHOWN = 10


async def stream_keys(store: RedisStore) -> list[str]:
    """Every stream but the vaults, which are not for reading."""
    written = [key for desk in keys.DESKS for key in await read_heads(store, desk)]
    logs = sorted((key for key in written if key.startswith(keys.table_log(""))), key=table_order)
    dead = [desk.dead for desk in keys.DESKS if desk.dead in written]
    return [*keys.READERS, keys.ANSWERS, keys.LEDGER, *logs, *dead]


async def show_streams(store: RedisStore, *, as_json: bool) -> None:
    desks = keys.DESKS
    states = {desk: DeskState(await store.mapping(desk.state)) for desk in desks}
    streams: list[dict[str, str | int | None]] = []
    for key in await stream_keys(store):
        reader = keys.READERS.get(key)
        behind = sum([1 async for _ in store.entries(key, states[reader].cursor(key).id)]) if reader else None
        streams.append(
            {
                "stream": key,
                "length": await store.length(key),
                "reader": reader.role if reader else None,
                "behind": behind,
            }
        )
    working = {desk.role: await store.is_staffed(desk) for desk in desks}
    letters = []
    for desk in desks:
        for entry in reversed(await store.newest(desk.dead, _LETTERS_SHOWN)):
            with suppress(ValueError, KeyError, TypeError):
                letters.append(
                    {field: json.loads(entry.data)[field] for field in ("stream", "id", "error", "data")}
                )
    if as_json:
        print(json.dumps({"streams": streams, "working": working, "set_aside": letters}))
        return
    screen = Screen()
    rows = (["" if cell is None else cell for cell in stream.values()] for stream in streams)
    screen.table(("Stream", "Length", "Reader", "Behind"), rows)
    screen.say()
    screen.say(
        " ".join(f"The {role} is {'at work' if up else 'not running'}." for role, up in working.items())
    )
    for letter in letters:
        screen.say(f"Set aside: {letter['id']} of {letter['stream']}: {letter['error']}", "yellow")
