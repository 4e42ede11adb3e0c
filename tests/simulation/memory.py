"""A store in memory. It passes the same contract tests as the real brokers."""

import asyncio
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import lru_cache

from felt.base.limits import FORMAT, LEASE_SECONDS
from felt.messages.batch import Kind
from felt.storage.store import Entry, FencedError, StrayEntryError, WriterState, id_order
from simulation.clock import now, wait_for, wake

_id_order = lru_cache(4096)(id_order)


def _order(entry):
    return _id_order(entry.id)


class MemoryStore:
    def __init__(self):
        self.streams = defaultdict(list)
        self.hashes = defaultdict(dict)
        self.committed = lambda writer, batch: None
        self._hearts = {}
        self._readers = []

    def add(self, key, fields, entry_id=None):
        stream = self.streams[key]
        if entry_id is None:
            last = _order(stream[-1]) if stream else (0, 0)
            entry_id = "{}-{}".format(*max((10**12 + int(now() * 1000), 0), (last[0], last[1] + 1)))
        stream.append(Entry(entry_id, fields))
        for keys, waiter in self._readers:
            if key in keys:
                wake(waiter)

    def _holder(self, writer):
        owner, until = self._hearts.get(writer, (None, 0))
        return owner if now() < until else None

    def state(self, writer):
        return WriterState(dict(self.hashes[writer.state]))

    def _raise_epoch(self, writer):
        self.hashes[writer.state]["epoch"] = str(self.state(writer).epoch + 1)

    def check_lease(self, writer, epoch, number):
        """Returns whether this commit has been written already."""
        state = self.state(writer)
        if state.epoch != epoch or state.commit not in (number, number - 1):
            raise FencedError("Another has taken over.")
        return state.commit == number

    async def acquire(self, writer, owner):
        if self._holder(writer) not in (None, owner):
            return None
        self._raise_epoch(writer)
        state = self.hashes[writer.state]
        if "room" not in state:
            state.update(room=owner, format=str(FORMAT), commit="0")
        state["taken"] = f"{state['epoch']} {state['commit']}"
        self._hearts[writer] = owner, now() + LEASE_SECONDS
        return self.state(writer)

    async def beat(self, writer, owner, epoch):
        if self.state(writer).epoch == epoch:
            self._hearts[writer] = owner, now() + LEASE_SECONDS
        return self.state(writer).epoch == epoch

    async def release(self, writer, owner):
        if self._holder(writer) == owner:
            del self._hearts[writer]
            self._raise_epoch(writer)

    async def halt(self, writer, reason):
        self.hashes[writer.state]["halted"] = reason

    async def truncate_log(self, writer, epoch, key, head):
        self.check_lease(writer, epoch, self.state(writer).commit)
        self.streams[key] = [entry for entry in self.streams[key] if _order(entry) <= (head, 0)]

    async def commit(self, writer, epoch, number, batch):
        if self.check_lease(writer, epoch, number):
            return
        for key, append in batch.appends.items():
            top = self.streams[key][-1].id if self.streams[key] else "0-0"
            if append.kind is Kind.LOG and top != f"{append.after}-0":
                raise StrayEntryError(key)
        self.hashes[writer.state]["commit"] = str(number)
        for key, append in batch.appends.items():
            for n, (kind, data) in enumerate(append.entries, append.after + 1):
                if append.kind is Kind.LOG:
                    self.add(key, {b"type": kind.encode(), b"data": data}, f"{n}-0")
                else:
                    self.add(key, {b"n": b"%d" % n, b"type": kind.encode(), b"data": data})
                self.hashes[writer.heads][key] = str(n)
            if append.keep:
                del self.streams[key][: -append.keep]
        for key, fields in batch.hashes.items():
            merged = self.hashes[key] | {name: value and value.decode() for name, value in fields.items()}
            self.hashes[key] = {name: value for name, value in merged.items() if value is not None}
        for key, oldest in batch.trims.items():
            del self.streams[key][: bisect_left(self.streams[key], _id_order(oldest), key=_order)]
        self.committed(writer, batch)

    async def submit(self, key, payloads):
        for payload in payloads:
            self.add(key, {b"data": payload})

    def _range(self, key, first, last):
        stream = self.streams[key]
        find = bisect_right if first.startswith("(") else bisect_left
        start = 0 if first == "-" else find(stream, _id_order(first.lstrip("(")), key=_order)
        return stream[start : None if last == "+" else bisect_right(stream, _id_order(last), key=_order)]

    def _pages(self, after, count):
        return {
            key: page
            for key, last in after.items()
            if (stream := self.streams[key])
            and stream[-1].id != last
            and (page := self._range(key, f"({last}", "+")[:count])
        }

    async def read(self, after, count, wait_seconds):
        if (pages := self._pages(after, count)) or wait_seconds <= 0:
            return pages
        self._readers.append(reader := (list(after), asyncio.get_running_loop().create_future()))
        try:
            await wait_for(reader[1], now() + wait_seconds)
        finally:
            self._readers.remove(reader)
        return self._pages(after, count)

    async def ranges(self, wanted, count):
        return [self._range(*span)[:count] for span in wanted]

    async def newest(self, key, count, last="+"):
        return self._range(key, "-", last)[::-1][:count]

    async def mapping(self, key):
        return dict(self.hashes[key])

    async def length(self, key):
        return len(self.streams[key])

    async def groups(self, keys):
        return {}  # nobody keeps one here

    async def is_at_work(self, writer):
        return self._holder(writer) is not None
