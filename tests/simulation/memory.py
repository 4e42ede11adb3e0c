"""A store in memory. It passes the same contract tests as the real brokers."""

import asyncio
from bisect import bisect_left, bisect_right
from collections import defaultdict
from contextlib import suppress

from felt.limits import FORMAT, LEASE_SECONDS
from felt.streams.store import DeskState, Entry, FencedError, Kind, StrayEntryError, id_order
from simulation.clock import now

_END = (2**64, 0)


def _order(entry):
    return id_order(entry.id)


class MemoryStore:
    def __init__(self):
        self.streams = defaultdict(list)
        self.hashes = defaultdict(dict)
        self.committed = lambda desk, batch: None
        self._hearts = {}
        self._readers = []

    def add(self, key, fields, entry_id=None):
        stream = self.streams[key]
        if entry_id is None:
            last = _order(stream[-1]) if stream else (0, 0)
            entry_id = "{}-{}".format(*max((10**12 + int(now() * 1000), 0), (last[0], last[1] + 1)))
        stream.append(Entry(entry_id, fields))
        for keys, waiter in self._readers:
            if key in keys and not waiter.done():
                waiter.set_result(None)

    def _holder(self, desk):
        owner, until = self._hearts.get(desk, (None, 0))
        return owner if now() < until else None

    def state(self, desk):
        return DeskState(dict(self.hashes[desk.state]))

    def _raise_epoch(self, desk):
        self.hashes[desk.state]["epoch"] = str(self.state(desk).epoch + 1)

    def check_lease(self, desk, epoch, number):
        """Returns whether this commit has been written already."""
        state = self.state(desk)
        if state.epoch != epoch or state.commit not in (number, number - 1):
            raise FencedError("Another has taken over.")
        return state.commit == number

    async def acquire(self, desk, owner):
        if self._holder(desk) not in (None, owner):
            return None
        self._raise_epoch(desk)
        state = self.hashes[desk.state]
        if "room" not in state:
            state.update(room=owner, format=str(FORMAT), commit="0")
        state["taken"] = f"{state['epoch']} {state['commit']}"
        self._hearts[desk] = owner, now() + LEASE_SECONDS
        return self.state(desk)

    async def beat(self, desk, owner, epoch):
        if self.state(desk).epoch == epoch:
            self._hearts[desk] = owner, now() + LEASE_SECONDS
        return self.state(desk).epoch == epoch

    async def release(self, desk, owner):
        if self._holder(desk) == owner:
            del self._hearts[desk]
            self._raise_epoch(desk)

    async def halt(self, desk, reason):
        self.hashes[desk.state]["halted"] = reason

    async def cut_log(self, desk, epoch, key, head):
        self.check_lease(desk, epoch, self.state(desk).commit)
        self.streams[key] = [entry for entry in self.streams[key] if _order(entry) <= (head, 0)]

    async def commit(self, desk, epoch, number, batch):
        if self.check_lease(desk, epoch, number):
            return
        for key, append in batch.appends.items():
            top = self.streams[key][-1].id if self.streams[key] else "0-0"
            if append.kind is Kind.LOG and top != f"{append.after}-0":
                raise StrayEntryError(key)
        self.hashes[desk.state]["commit"] = str(number)
        for key, append in batch.appends.items():
            for n, (kind, data) in enumerate(append.entries, append.after + 1):
                if append.kind is Kind.LOG:
                    self.add(key, {b"type": kind.encode(), b"data": data}, f"{n}-0")
                else:
                    self.add(key, {b"n": b"%d" % n, b"type": kind.encode(), b"data": data})
                self.hashes[desk.heads][key] = str(n)
            if append.keep:
                del self.streams[key][: -append.keep]
        for key, fields in batch.hashes.items():
            merged = self.hashes[key] | {name: value and value.decode() for name, value in fields.items()}
            self.hashes[key] = {name: value for name, value in merged.items() if value is not None}
        for key, oldest in batch.trims.items():
            del self.streams[key][: bisect_left(self.streams[key], id_order(oldest), key=_order)]
        self.committed(desk, batch)

    async def submit(self, key, payloads):
        for payload in payloads:
            self.add(key, {b"data": payload})

    def _range(self, key, first, last):
        stream = self.streams[key]
        find = bisect_right if first.startswith("(") else bisect_left
        start = 0 if first == "-" else find(stream, id_order(first.lstrip("(")), key=_order)
        return stream[start : bisect_right(stream, _END if last == "+" else id_order(last), key=_order)]

    async def read(self, after, count, wait_seconds):
        def found():
            pages = {key: self._range(key, f"({last}", "+")[:count] for key, last in after.items()}
            return {key: page for key, page in pages.items() if page}

        if (pages := found()) or wait_seconds <= 0:
            return pages
        self._readers.append(reader := (list(after), asyncio.get_running_loop().create_future()))
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_seconds):
                    await reader[1]
        finally:
            self._readers.remove(reader)
        return found()

    async def ranges(self, wanted, count):
        return [self._range(*span)[:count] for span in wanted]

    async def newest(self, key, count, last="+"):
        return self._range(key, "-", last)[::-1][:count]

    async def mapping(self, key):
        return dict(self.hashes[key])

    async def length(self, key):
        return len(self.streams[key])

    async def is_staffed(self, desk):
        return self._holder(desk) is not None
