"""Adding to a service's inbox: in few entries, and never so much that the service cannot catch up."""

from collections import deque
from collections.abc import Sequence
from itertools import islice

from felt.base.limits import MAX_BUNDLE
from felt.base.records import encode
from felt.messages import keys
from felt.storage.store import Store
from felt_edge.outbox import Outbound


class Inbox:
    """Commands that come together share an entry, as a JSON list, which costs less than an entry each."""

    def __init__(self, store: Store, key: str, most: int) -> None:
        self._store, self._key, self._most = store, key, most
        self._bundle = MAX_BUNDLE if keys.is_commands(key) else 1
        self._sizes: deque[int] = deque(maxlen=most)  # of this edge's entries, the newest first
        self._waiting = 0  # no fewer messages than this edge has there

    async def add(self, messages: Sequence[Outbound]) -> Sequence[Outbound]:
        """Returns those for which there is no room."""
        if self._waiting + len(messages) > self._most:
            entries = max(0, await self._store.length(self._key) - 1)  # one stays when read
            self._waiting = sum(islice(self._sizes, entries)) + max(0, entries - len(self._sizes))
        room = max(0, self._most - self._waiting)
        if taken := messages[:room]:
            bundles = [taken[at : at + self._bundle] for at in range(0, len(taken), self._bundle)]
            self._waiting += len(taken)
            self._sizes.extendleft(map(len, bundles))
            payloads = [encode(bundle if len(bundle) > 1 else bundle[0]) for bundle in bundles]
            await self._store.submit(self._key, payloads)
        return messages[room:]
