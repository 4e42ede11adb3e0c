"""Consumer groups in the journal.

What XREADGROUP, XCLAIM and XAUTOCLAIM do depends on the time, so they cannot be run again at recovery. What
they changed is written down instead, as a write of our own, which no client can send.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from fakeredis.model import StreamEntryKey, StreamGroup, XStream
from fakeredis.model._stream import PelEntry

from felt.storage.embedded.journal import Write

GROUP_CHANGE = b"group change"


def change(key: bytes, group: StreamGroup, consumer: bytes, ids: Iterable[StreamEntryKey]) -> Write:
    """Where the group now stands, and for each of these ids whose it is, or that it is not pending."""
    counts = [group.stream.entries_added, -1 if group.entries_read is None else group.entries_read]
    write = [GROUP_CHANGE, key, group.name, consumer, group.last_delivered_key.encode()]
    write += [b"%d" % count for count in counts]
    for entry_id in ids:
        owner, delivered_at, deliveries = group.pel.get(entry_id, (b"", 0, -1))
        write += [entry_id.encode(), owner, b"%d" % delivered_at, b"%d" % deliveries]
    return write


def apply_change(database: Any, arguments: list[bytes]) -> None:
    key, name, consumer, delivered, added, read, *pending = arguments
    stream = database[key].value
    group = stream.group_get(name)
    stream._entries_added = int(added)  # XINFO's lag counts from it, and a compacted journal has fewer
    group.set_id(StreamEntryKey.parse_str(delivered), None if read == b"-1" else int(read))
    group.add_consumer(consumer)
    for at in range(0, len(pending), 4):
        text, owner, delivered_at, deliveries = pending[at : at + 4]
        entry_id = StreamEntryKey.parse_str(text)
        if earlier := group.pel.pop(entry_id, None):
            group._release_pending(earlier.consumer_name)
        if deliveries != b"-1":
            group.add_consumer(owner)
            group.consumers[owner].pending += 1
            group.pel[entry_id] = PelEntry(owner, int(delivered_at), int(deliveries))


def copy_groups(key: bytes, stream: XStream) -> Iterator[Write]:
    """The writes that make the stream's groups as they stand."""
    for name, group in stream._groups.items():
        yield [b"xgroup create", key, name, group.last_delivered_key.encode()]
        pending = list(group.pel)
        for consumer in group.consumers:
            yield change(key, group, consumer, pending)
            pending = []
