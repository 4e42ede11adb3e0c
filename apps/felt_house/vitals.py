"""How a room is doing, as its streams tell it. Health checks and metrics both ask here."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator

from felt.errors import FeltError
from felt.protocol.replies import Listing
from felt.streams import keys
from felt.streams.archive.archiver import overdue
from felt.streams.keys import Desk, Shard
from felt.streams.lease import check_room
from felt.streams.lost_keys import check_nothing_is_lost
from felt.streams.redis_store import RedisStore
from felt.streams.store import START, DeskState, Entry, id_order, read_heads, read_shards

_STUCK_SECONDS = 3
_POLL_SECONDS = 0.1
_MOST_OVERDUE = 100_000

Reading = tuple[str, dict[str, str], float]  # a metric's name, its labels and its value


async def _oldest_unread(store: RedisStore, desk: Desk, state: DeskState) -> dict[str, Entry | None]:
    """Of each stream that the desk's service reads."""
    if isinstance(desk, Shard):
        sources = [desk.credits, desk.commands]
    else:
        sources = [*(shard.feed for shard in await read_shards(store)), keys.ADMIN, keys.REQUESTS]
    pages = await store.ranges([(key, f"({state.cursor(key).id}", "+") for key in sources], 1)
    return {key: page[0] if page else None for key, page in zip(sources, pages, strict=True)}


async def hole_below(store: RedisStore, desk: Desk) -> str | None:
    """Why no player can reach this desk, if it is a shard above one that has never had a dealer."""
    if isinstance(desk, Shard) and (reached := len(await read_shards(store))) < desk.number:
        return (
            f"No player is sent to shard {desk.number} until shard {reached} has had a dealer; "
            f"start one with 'felt serve dealer --shard {reached}'."
        )
    return None


async def check_desk(store: RedisStore, desk: Desk) -> None:
    """A heart can beat in a service that gets nothing done, so one with work waiting must be seen to move."""
    await check_room(store)
    flag = f" --shard {desk.number}" if isinstance(desk, Shard) and desk.number else ""
    before = DeskState(await store.mapping(desk.state))
    if not await store.is_staffed(desk):
        await check_nothing_is_lost(store)
        await store.check_can_store(desk)
        if flag and not before.fields:
            raise FeltError(f"The room has never had a shard {desk.tag}; its shards count from 0.")
        raise FeltError(
            f"No {desk.role} is at work on {store.place}. If one is frozen, kill it. "
            f"Unless 'felt up' runs the room, start one with 'felt serve {desk.role}{flag}'."
        )
    if hole := await hole_below(store, desk):
        raise FeltError(hole)
    waiting = await _oldest_unread(store, desk, before)
    if not any(waiting.values()):
        return
    for _ in range(round(_STUCK_SECONDS / _POLL_SECONDS)):
        state = DeskState(await store.mapping(desk.state))
        if any(state.cursor(key) != before.cursor(key) for key in waiting):
            return
        await asyncio.sleep(_POLL_SECONDS)
    stuck = next(key for key, entry in waiting.items() if entry)
    raise FeltError(
        f"The {desk.role} is running, but has taken nothing from {stuck} for {_STUCK_SECONDS} seconds; "
        "see its log."
    )


async def check_archiver(store: RedisStore, keep_events: int) -> int:
    """An archiver has no heartbeat, so it is judged by how many entries are overdue, which this returns."""
    if (entries := await overdue(store, keep_events)) > _MOST_OVERDUE:
        raise FeltError(f"{entries:,} old entries have not been archived; see the archiver's log.")
    return entries


async def readings(store: RedisStore, keep_events: int) -> AsyncIterator[Reading]:
    shards = await read_shards(store)
    heads = {
        key: head for desk in (*shards, keys.BANK) for key, head in (await read_heads(store, desk)).items()
    }
    for desk in (*shards, keys.BANK):
        state, label = DeskState(await store.mapping(desk.state)), {"desk": desk.tag}
        yield "felt_staffed", label, await store.is_staffed(desk)
        yield "felt_halted", label, bool(state.halted)
        yield "felt_commits_total", label, state.commit
        yield "felt_dead_letters_total", label, max(heads.get(desk.dead, 0), await store.length(desk.dead))
        for key, oldest in (await _oldest_unread(store, desk, state)).items():
            cursor, label = state.cursor(key), {"desk": desk.tag, "stream": key}
            # An inbox has no count, but is trimmed up to the last entry that was read.
            unread = (
                heads[key] - cursor.number if key in heads else await store.length(key) - (cursor.id != START)
            )
            yield "felt_lag_entries", label, max(unread, 1) if oldest else 0
            yield (
                "felt_lag_seconds",
                label,
                max(0, time.time() - id_order(oldest.id)[0] / 1000) if oldest else 0,
            )
    for shard in shards:
        totals: Counter[tuple[str, str]] = Counter()
        for listing in map(Listing.model_validate_json, (await store.mapping(shard.tables)).values()):
            totals["felt_tables", listing.game] += not listing.closed
            totals["felt_players", listing.game] += listing.seats - listing.free
        for (name, game), total in totals.items():
            yield name, {"desk": shard.tag, "game": game}, total
    yield "felt_unarchived_entries", {}, await overdue(store, keep_events)
