"""The service loop and trimming, on the simulation's clock and store."""

import asyncio
import json
from math import inf

import pytest

from felt.messages import keys
from felt.messages.batch import Batch, Kind, StoreDamagedError
from felt.messages.keys import BANK, DEALER
from felt.storage.lease import Lease
from felt.storage.service import Role, ServiceLoop, Source
from felt.storage.store import StoreDownError, cursor_field
from felt.storage.trimmer import Trimmer
from simulation.clock import now, run
from simulation.memory import MemoryStore


class Adder:
    """Logs a running sum. It chokes on 13, but only after adding it."""

    def __init__(self, total):
        self.total, self.unwritten = total, []

    def handle(self, number, now):
        self.total += number
        assert number != 13, "unlucky"
        self.unwritten.append(b"%d" % self.total)

    def tick(self, now):
        pass

    def due(self):
        return inf

    def flush(self, batch):
        while self.unwritten:
            batch.append(keys.LEDGER, Kind.LOG, "sum", self.unwritten.pop(0))
        return {}


async def add(store, numbered, **sizes):
    async def restore(store, heads, now):
        return Adder(sum(int(entry.data) for entry in await store.newest(keys.LEDGER, 1)))

    for n, number in numbered:
        store.add(keys.FEED, {b"n": b"%d" % n, b"data": json.dumps(number).encode()})
    store.hashes[keys.DEALER.heads][keys.FEED] = str(max((n for n, _ in numbered), default=0))
    store.hashes[keys.DEALER.state]["commit"] = "1"
    role = Role(BANK, lambda shards: [Source(keys.FEED, json.loads, relay=True)], restore, Trimmer, **sizes)
    task = asyncio.create_task(ServiceLoop(role, store, "me", now).run())
    await asyncio.wait([task], timeout=10)
    return task.result() if task.done() else [int(entry.data) for entry in store.streams[keys.LEDGER]]


@pytest.mark.parametrize("max_batch", [1, 2, 48])
def test_a_message_that_fails_half_way_leaves_no_trace_but_its_dead_letter(max_batch):
    store = MemoryStore()
    assert run(add(store, [(1, 5), (2, 13), (3, 7), (3, 7)], max_batch=max_batch)) == [5, 12]
    assert [entry.number for entry in store.streams[BANK.dead]] == [1, 2]
    errors = [json.loads(entry.data)["error"] for entry in store.streams[BANK.dead]]
    assert [error[:23] for error in errors] == ["AssertionError('unlucky", "it is not its writer's "]


@pytest.mark.parametrize("sizes", [{}, {"max_batch": 1}, {"max_read": 2}], ids=str)
def test_messages_that_share_an_entry_with_one_that_fails_are_each_handled_once(sizes):
    store = MemoryStore()
    assert run(add(store, [(1, [1, 2, 4]), (2, [8, 13, 16, 13]), (3, 32)], **sizes)) == [1, 3, 7, 15, 31, 63]
    (letter,) = (json.loads(entry.data) for entry in store.streams[BANK.dead])
    assert (letter["data"], letter["error"].count("AssertionError")) == ("[8, 13, 16, 13]", 2)


@pytest.mark.parametrize(
    ("sizes", "commits"), [({}, [12]), ({"max_batch": 6}, [6, 6]), ({"max_read": 7}, [9, 3])], ids=str
)
def test_reads_and_commits_are_bounded_by_messages_and_not_by_entries(sizes, commits):
    store, written = MemoryStore(), []
    store.committed = lambda writer, batch: written.append(len(batch.appends[keys.LEDGER].entries))
    run(add(store, [(n, [1, 1, 1]) for n in range(1, 5)], **sizes))
    assert written == commits


@pytest.mark.parametrize("first_is_stored", [False, True])
def test_a_batch_is_decided_beside_the_last_ones_commit_and_dropped_if_that_is_in_doubt(
    monkeypatch, first_is_stored
):
    store, story, handle = MemoryStore(), [], Adder.handle

    async def unanswered(*arguments):
        del store.commit
        story.append("sent")
        await asyncio.sleep(0.1)
        if first_is_stored:
            await store.commit(*arguments)
        story.append("unanswered")
        raise StoreDownError("The reply was lost.")

    store.commit = unanswered
    monkeypatch.setattr(Adder, "handle", lambda self, n, now: (story.append(n), handle(self, n, now)))
    assert run(add(store, [(1, 5), (2, 7)], max_batch=1)) == [5, 12]
    assert story == [5, "sent", 7, "unanswered", *([7] if first_is_stored else [5, 7])]


def test_a_gap_stops_the_service():
    with pytest.raises(
        StoreDamagedError, match=r"lost entries 2 to 3, which the .+ had not read.+felt restore"
    ):
        run(add(MemoryStore(), [(1, 5), (4, 7)]))


def test_a_newer_format_is_refused():
    store = MemoryStore()
    store.hashes[DEALER.state]["format"] = "2"
    with pytest.raises(StoreDamagedError, match="upgrade Felt"):
        run(add(store, []))


def test_a_rollback_is_seen_even_after_a_successor_has_counted_past_it():
    async def story():
        store = MemoryStore()
        old, new = Lease(store, DEALER, "old"), Lease(store, DEALER, "new")
        await old.acquire()
        for _ in range(2):
            await old.commit(Batch({}))
        store.hashes[DEALER.state]["commit"] = "1"
        await new.acquire()
        for _ in range(5):
            await new.commit(Batch({}))
        await old.acquire()

    with pytest.raises(StoreDamagedError, match="commit 2 to 1"):
        run(story())


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(("read_to", "oldest_kept"), [(2, 2), (10, 6)])
def test_a_relay_keeps_what_is_unread_and_its_newest_items(read_to, oldest_kept, restarts):
    async def story():
        store, trimmer = MemoryStore(), Trimmer(keys.FEED, BANK, keep=30)
        store.hashes[BANK.state][cursor_field(keys.FEED)] = f"{read_to}-0 {read_to}"
        epoch = (await store.acquire(DEALER, "me")).epoch
        for n in range(1, 11):
            trimmer = Trimmer(keys.FEED, BANK, keep=30) if restarts else trimmer
            await trimmer.trim(store, batch := Batch({}), 10, now=10 * n)
            await store.commit(DEALER, epoch, n, batch)
            store.add(keys.FEED, {}, f"{n}-0")
        return batch.trims

    assert run(story()) == {keys.FEED: f"{oldest_kept}-0"}


def test_one_who_has_been_replaced_does_not_take_a_good_message_for_poison(monkeypatch):
    store, handle = MemoryStore(), Adder.handle

    def out_of_date(self, number, now):
        monkeypatch.setattr(Adder, "handle", handle)
        store.hashes[BANK.state]["epoch"] = "7"
        raise KeyError("something that only the successor knows")

    monkeypatch.setattr(Adder, "handle", out_of_date)
    assert (run(add(store, [(1, 5)])), store.streams[BANK.dead]) == ([5], [])


def test_an_inbox_is_read_though_its_ids_begin_again_below_the_cursor():
    async def story():
        async def restore(store, heads, now):
            return Adder(0)

        store, inbox = MemoryStore(), [Source(keys.REQUESTS, int, relay=False)]
        store.hashes[BANK.state][cursor_field(keys.REQUESTS)] = f"{9 * 10**12}-0 40"
        task = asyncio.create_task(
            ServiceLoop(Role(BANK, lambda _: inbox, restore, Trimmer), store, "me", now).run()
        )
        await asyncio.sleep(1)
        await store.submit(keys.REQUESTS, [b"5"])
        await asyncio.sleep(1)
        task.cancel()
        return [entry.data for entry in store.streams[keys.LEDGER]]

    assert run(story()) == [b"5"]
