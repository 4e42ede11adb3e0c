"""How a room is doing, as its streams tell it. Health checks and metrics both ask here."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator

from felt.base.errors import FeltError
from felt.messages import keys
from felt.messages.keys import Shard, Writer
from felt.storage.archive.archiver import overdue
from felt.storage.groups import read_standings
from felt.storage.lease import check_room
from felt.storage.lost_keys import check_nothing_is_lost
from felt.storage.redis.store import RedisStore
from felt.storage.store import START, Entry, WriterState, id_order, read_heads, read_shards, read_state
from felt.storage.table_logs import read_listings

_STUCK_SECONDS = 3
_POLL_SECONDS = 0.1
_MOST_OVERDUE = 100_000

Reading = tuple[str, dict[str, str], float]  # a metric's name, its labels and its value


async def _oldest_unread(store: RedisStore, writer: Writer, state: WriterState) -> dict[str, Entry | None]:
    """Of each stream that the writer's service reads."""
    if isinstance(writer, Shard):
        sources = [writer.credits, writer.commands]
    else:
        sources = [*(shard.feed for shard in await read_shards(store)), keys.ADMIN, keys.REQUESTS]
    pages = await store.ranges([(key, f"({state.cursor(key).id}", "+") for key in sources], 1)
    return {key: page[0] if page else None for key, page in zip(sources, pages, strict=True)}


async def hole_below(store: RedisStore, writer: Writer) -> str | None:
    """Why no player can reach this writer, if it is a shard above one that has never had a dealer."""
    if isinstance(writer, Shard) and (reached := len(await read_shards(store))) < writer.number:
        return (
            f"No player is sent to shard {writer.number} until shard {reached} has had a dealer; "
            f"start one with 'felt serve dealer --shard {reached}'."
        )
    return None


async def check_writer(store: RedisStore, writer: Writer) -> None:
    """A heart can beat in a service that gets nothing done, so one with work waiting must be seen to move."""
    await check_room(store)
    flag = f" --shard {writer.number}" if isinstance(writer, Shard) and writer.number else ""
    before = await read_state(store, writer)
    if not await store.is_at_work(writer):
        await check_nothing_is_lost(store)
        await store.check_can_store(writer)
        if flag and not before.fields:
            raise FeltError(f"The room has never had a shard {writer.tag}; its shards count from 0.")
        raise FeltError(
            f"No {writer.role} is at work on {store.place}. If one is frozen, kill it. "
            f"Unless 'felt up' runs the room, start one with 'felt serve {writer.role}{flag}'."
        )
    if hole := await hole_below(store, writer):
        raise FeltError(hole)
    waiting = await _oldest_unread(store, writer, before)
    if not any(waiting.values()):
        return
    for _ in range(round(_STUCK_SECONDS / _POLL_SECONDS)):
        state = await read_state(store, writer)
        if any(state.cursor(key) != before.cursor(key) for key in waiting):
            return
        await asyncio.sleep(_POLL_SECONDS)
    stuck = next(key for key, entry in waiting.items() if entry)
    raise FeltError(
        f"The {writer.role} is running, but has taken nothing from {stuck} for {_STUCK_SECONDS} seconds; "
        "see its log."
    )


async def check_archiver(store: RedisStore, keep_events: int) -> int:
    """An archiver has no heartbeat, so it is judged by how many entries are overdue, which this returns."""
    if (entries := await overdue(store, keep_events)) > _MOST_OVERDUE:
        raise FeltError(f"{entries:,} old entries have not been archived; see the archiver's log.")
    return entries


async def readings(store: RedisStore, keep_events: int) -> AsyncIterator[Reading]:
    shards = await read_shards(store)
    heads = await read_heads(store, *shards, keys.BANK)
    for writer in (*shards, keys.BANK):
        state, label = await read_state(store, writer), {"desk": writer.tag}
        yield "felt_staffed", label, await store.is_at_work(writer)
        yield "felt_halted", label, bool(state.halted)
        yield "felt_commits_total", label, state.commit
        dead_letters = max(heads.get(writer.dead, 0), await store.length(writer.dead))
        yield "felt_dead_letters_total", label, dead_letters
        for key, oldest in (await _oldest_unread(store, writer, state)).items():
            cursor, label = state.cursor(key), {"desk": writer.tag, "stream": key}
            # An inbox has no count, but is trimmed up to the last entry that was read.
            unread = (
                heads[key] - cursor.number if key in heads else await store.length(key) - (cursor.id != START)
            )
            yield "felt_lag_entries", label, max(unread, 1) if oldest else 0
            age = time.time() - id_order(oldest.id)[0] / 1000 if oldest else 0
            yield "felt_lag_seconds", label, max(0, age)
    for shard in shards:
        totals: Counter[tuple[str, str]] = Counter()
        for listing in (await read_listings(store, [shard])).values():
            totals["felt_tables", listing.game] += not listing.closed
            totals["felt_players", listing.game] += listing.seats - listing.free
        for (name, game), total in totals.items():
            yield name, {"desk": shard.tag, "game": game}, total
    yield "felt_unarchived_entries", {}, await overdue(store, keep_events)
    for standing in await read_standings(store):
        label = {"stream": standing.stream, "group": standing.group}
        yield "felt_group_lag_entries", label, standing.lag
        yield "felt_group_pending_entries", label, standing.pending
        if standing.missed is not None and standing.dropped is not None:
            yield "felt_group_missed_entries", label, standing.missed
            yield "felt_group_dropped_entries_total", label, standing.dropped
