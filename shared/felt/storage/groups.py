"""Other programs' consumer groups: how long trimming waits for them, and what they have missed.

Redis keeps no trace of the entries that a group never got: it goes on from the oldest that is left, and its
lag then falls to 0. So whoever trims a stream leaves a note of each group that is there. A group that the
last trim did not see was made after it, and has missed all that is gone.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import structlog

from felt.base.limits import MAX_PAGE
from felt.base.records import Record, encode, reader
from felt.messages import keys
from felt.storage.store import START, Group, Store, id_order, read_heads, read_writers

# How many events or entries a stream keeps for a slow group, beyond those that it would keep anyway.
MAX_HELD = 100_000

log = structlog.get_logger()


class _Note(Record):
    trimmed: int  # how many of the stream's entries were gone after the last trim that saw the group
    late: int = 0  # how many were gone before it was made
    dropped: int = 0  # how many have gone since, unread or unacknowledged


_read_notes: Callable[[str], dict[str, _Note]] = reader(dict[str, _Note])


class Standing(NamedTuple):
    """How a group is doing. `missed` and `dropped` are None on a stream whose trimming does not wait."""

    stream: str
    group: str
    consumers: int
    pending: int
    lag: int  # entries that are still there, and have yet to be delivered
    missed: int | None  # entries that were trimmed before it had them
    dropped: int | None  # those of them that were trimmed while it was there


def notes_key(writer: keys.Writer) -> str:
    """A hash: for each of the writer's streams, the notes of its groups."""
    return writer.key("groups")


async def oldest_needed(store: Store, key: str, groups: Sequence[Group]) -> str:
    """The id from which these groups still need the stream."""
    needed = [_next_id(key, group.delivered) for group in groups]
    for group in groups:
        # An entry that has been trimmed stays pending, but there is no more use in waiting for it.
        if group.pending and (first := (await store.ranges([(key, "-", "+")], 1))[0]):
            needed += await store.pending(key, group.name, first[0].id, "+", 1)
    return min(needed, key=id_order)


def _next_id(key: str, entry_id: str) -> str:
    """A relay's next id cannot be foreseen, so there the last entry that was delivered is kept too."""
    return f"{id_order(entry_id)[0] + 1}-0" if keys.is_log(key) else entry_id


async def note_trim(
    store: Store, writer: keys.Writer, key: str, head: int, groups: Sequence[Group], oldest: str
) -> bytes:
    """The stream's notes, for a trim that is to keep the entries from the id `oldest` on."""
    notes = _read_notes((await store.mapping(notes_key(writer))).get(key, "{}"))
    before = await _count_before(store, key, head, "-")
    after = await _count_before(store, key, head, oldest)
    renewed = {}
    for group in groups:
        delivered = await _count_delivered(store, key, head, group)
        note = _current(notes.get(group.title), before, group, key)
        # A note is ahead of the stream if its trim was interrupted. What it has counted is not counted again.
        dropped = max(0, after - max(delivered, note.trimmed))
        if group.pending and after > note.trimmed:
            dropped += await _count_pending(store, key, group, note.trimmed - before, oldest)
        if dropped:
            log.warning("trimming no longer waits for a group", stream=key, group=group.title, lost=dropped)
        renewed[group.title] = _Note(
            trimmed=max(after, note.trimmed),
            late=note.late,
            dropped=note.dropped + dropped,
        )
    return encode(renewed)


def _current(note: _Note | None, trimmed: int, group: Group, key: str) -> _Note:
    """A note that a later trim did not renew is of an earlier group with the same name."""
    if note is None or note.trimmed < trimmed:
        return _Note(trimmed=trimmed, late=trimmed)
    # One that has been made again, or set back, shows only while it stands among the entries that are gone.
    if keys.is_log(key) or group.delivered == START:
        unseen = trimmed - id_order(group.delivered)[0] - note.dropped
        return _Note(trimmed=note.trimmed, late=max(note.late, unseen), dropped=note.dropped)
    return note


async def _count_before(store: Store, key: str, head: int, first: str) -> int:
    """How many entries its writer had added to the stream before the oldest that is left from `first` on."""
    (page,) = await store.ranges([(key, first, "+")], 1)
    while page:
        # A stranger's entry has any number or none.
        number = id_order(page[0].id)[0] if keys.is_log(key) else page[0].number
        if number and number <= head:
            return number - 1
        (page,) = await store.ranges([(key, f"({page[0].id}", "+")], 1)
    return head


async def _count_delivered(store: Store, key: str, head: int, group: Group) -> int:
    """How many entries the group has behind it, with any that are gone."""
    # XGROUP SETID takes the greatest id of all, after which Redis lets no range begin.
    if not (newest := await store.newest(key, 1)) or id_order(group.delivered) >= id_order(newest[0].id):
        return head
    return await _count_before(store, key, head, f"({group.delivered}")


async def _count_pending(store: Store, key: str, group: Group, skip: int, oldest: str) -> int:
    """Of the entries before `oldest`, leaving out the stream's first `skip`."""
    (page,) = await store.ranges([(key, "-", "+")], skip + 1)
    count, first = 0, page[-1].id if page else oldest
    while ids := await store.pending(key, group.name, first, f"({oldest}", MAX_PAGE):
        count, first = count + len(ids), f"({ids[-1]}"
    return count


async def read_standings(store: Store) -> list[Standing]:
    """Of every group in the room. A table's log counts from when its first event is written."""
    standings = []
    for writer in await read_writers(store):
        heads = await read_heads(store, writer)
        if isinstance(writer, keys.Shard):
            relays, others = [writer.feed], [writer.commands]
        else:
            relays = [keys.LEDGER, *(key for key in heads if key.startswith(writer.key("credits:")))]
            others = [keys.REQUESTS, keys.ADMIN, keys.ANSWERS]
        waited_for = dict.fromkeys([*relays, *filter(keys.is_table_log, heads)])
        others += [key for key in heads if not keys.is_log(key)]
        for key, groups in (await store.groups(list(waited_for | dict.fromkeys(others)))).items():
            for group in groups:
                head = heads.get(key, 0)
                if key in waited_for:
                    standings.append(await _standing(store, writer, key, head, group))
                else:
                    lag = await _count_after(store, key, group.delivered)
                    standings.append(
                        Standing(key, group.title, group.consumers, group.pending, lag, None, None)
                    )
    return standings


async def _standing(store: Store, writer: keys.Writer, key: str, head: int, group: Group) -> Standing:
    # A trim is noted before it is made, so notes that are read afterwards are not behind this count.
    trimmed = await _count_before(store, key, head, "-")
    notes = _read_notes((await store.mapping(notes_key(writer))).get(key, "{}"))
    note = _current(notes.get(group.title), trimmed, group, key)
    lag = head - await _count_delivered(store, key, head, group)
    missed = note.late + note.dropped
    return Standing(key, group.title, group.consumers, group.pending, lag, missed, note.dropped)


async def _count_after(store: Store, key: str, entry_id: str) -> int:
    """For the short streams, some of which have no numbers."""
    count = 0
    while page := (await store.read({key: entry_id}, MAX_PAGE, 0)).get(key):
        count, entry_id = count + len(page), page[-1].id
    return count
