"""What the services count on, held against every broker."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
import redis

from felt.messages import keys
from felt.messages.batch import Batch, Kind, StoreDamagedError
from felt.messages.keys import DEALER
from felt.storage.redis.store import RedisStore
from felt.storage.store import (
    START,
    FencedError,
    StoreDownError,
    StrayEntryError,
    WriterState,
    read_heads,
    read_log,
    tip,
)
from felt_house.broker import start_broker, wait_for_broker
from felt_house.folder import BrokerKind, DataFolder
from simulation.memory import MemoryStore
from support.needs import program

LOG, OTHER = keys.table_log("t-1"), keys.table_log("t-2")


class Broker:
    def __init__(self, path, kind):
        self.folder, self.kind = DataFolder(path), BrokerKind(kind)

    async def start(self):
        self.child, self.note = await start_broker(self.folder, self.kind, "warning")
        await wait_for_broker(self.note.url, self.child.check_started)
        self.owner = redis.Redis.from_url(self.note.url)


@asynccontextmanager
async def started(path, kind):
    if kind == "redis":
        program("redis-server")
    server = Broker(path, kind)
    await server.start()
    try:
        yield server
    finally:
        await server.child.stop()


@pytest.fixture
async def server(broker, tmp_path):
    async with started(tmp_path, broker) as server:
        yield server


@pytest.fixture
async def store(server):
    async with RedisStore(server.note.url) as store:
        await store.acquire(DEALER, "first")
        yield store


@pytest.fixture(params=["redis", "embedded", "simulated"])
async def any_store(request, tmp_path):
    """The simulation's store keeps the same contract, as far as that needs no process."""
    async with AsyncExitStack() as stack:
        store = MemoryStore()
        if request.param != "simulated":
            server = await stack.enter_async_context(started(tmp_path, request.param))
            store = await stack.enter_async_context(RedisStore(server.note.url))
        await store.acquire(DEALER, "first")
        yield store


async def batch_of(store, *payloads, streams=(LOG,), kind=Kind.LOG):
    batch = Batch(await read_heads(store, DEALER))
    for key in streams:
        for payload in payloads:
            batch.append(key, kind, "thing", payload)
    return batch


async def contents(store, key):
    return (await store.ranges([(key, "-", "+")], 100))[0]


async def test_a_commit_numbers_its_entries_and_keeps_payloads_exact(any_store):
    payloads = [b'{"n":9007199254740993}', "é🂡\r\n".encode(), b"\xff\x00", b""]
    batch = await batch_of(any_store, *payloads)
    batch.append(keys.FEED, Kind.RELAY, "commit", b"OK")
    batch.set(keys.TABLES, "t-1", b"listing")
    await any_store.commit(DEALER, 1, 1, batch)
    assert [(n, entry.data) async for n, entry in read_log(any_store, LOG, 1, 4)] == list(
        enumerate(payloads, 1)
    )
    assert [(entry.number, entry.data) for entry in await contents(any_store, keys.FEED)] == [(1, b"OK")]
    assert await read_heads(any_store, DEALER) == {LOG: 4, keys.FEED: 1}
    assert await any_store.mapping(keys.TABLES) == {"t-1": "listing"}


async def test_a_batch_that_is_sent_again_is_written_once(any_store):
    batch = await batch_of(any_store, b"a")
    await any_store.commit(DEALER, 1, 1, batch)
    await any_store.commit(DEALER, 1, 1, batch)
    assert len(await contents(any_store, LOG)) == 1


async def test_a_lease_passes_on_only_when_free_and_then_fences_its_old_owner(any_store):
    assert await any_store.acquire(DEALER, "second") is None
    await any_store.release(DEALER, "second")
    assert await any_store.acquire(DEALER, "second") is None
    assert await any_store.beat(DEALER, "first", 1)
    await any_store.release(DEALER, "first")
    assert (await any_store.acquire(DEALER, "second")).taken == (3, 0)
    assert not await any_store.beat(DEALER, "first", 1)
    with pytest.raises(FencedError):
        await any_store.commit(DEALER, 1, 1, await batch_of(any_store, b"late"))
    with pytest.raises(FencedError):
        await any_store.commit(DEALER, 3, 5, await batch_of(any_store, b"out of step"))
    assert await contents(any_store, LOG) == []


@pytest.mark.parametrize("after", [0, 2])
async def test_a_wrong_version_of_one_stream_writes_nothing_to_any(any_store, after):
    await any_store.commit(DEALER, 1, 1, await batch_of(any_store, b"a"))
    batch = await batch_of(any_store, b"b", streams=(OTHER, LOG))
    batch.appends[LOG].after = after
    with pytest.raises(StrayEntryError):
        await any_store.commit(DEALER, 1, 2, batch)
    assert await contents(any_store, OTHER) == []
    assert WriterState(await any_store.mapping(DEALER.state)).commit == 1


async def test_a_read_waits_for_an_entry_and_goes_on_from_its_cursor(any_store):
    assert await any_store.read({keys.COMMANDS: START}, 10, 0.01) == {}
    waiting = asyncio.create_task(any_store.read({keys.COMMANDS: START, keys.CREDITS: START}, 2, 4))
    await any_store.submit(keys.COMMANDS, [b"a", b"b", b"c"])
    first = (await waiting)[keys.COMMANDS]
    rest = (await any_store.read({keys.COMMANDS: first[-1].id}, 2, 0))[keys.COMMANDS]
    assert [entry.data for entry in first + rest] == [b"a", b"b", b"c"]


async def test_trimming_is_exact_and_a_trimmed_log_does_not_read_as_whole(any_store):
    await any_store.commit(DEALER, 1, 1, await batch_of(any_store, b"a", b"b", b"c", streams=(LOG, OTHER)))
    batch = await batch_of(any_store, b"d")
    batch.appends[LOG].keep, batch.trims[OTHER] = 1, "2-0"
    await any_store.commit(DEALER, 1, 2, batch)
    assert [[entry.id for entry in await contents(any_store, key)] for key in (LOG, OTHER)] == [
        ["4-0"],
        ["2-0", "3-0"],
    ]
    with pytest.raises(StoreDamagedError, match="Entry 1"):
        _ = [entry async for entry in read_log(any_store, OTHER, 1, 3)]


async def test_a_log_is_cut_back_to_its_writers_entries_and_its_numbering_goes_on(any_store):
    await any_store.commit(DEALER, 1, 1, await batch_of(any_store, *[b"a"] * 600))
    for key, head in [(LOG, 600), (OTHER, 0)]:
        await any_store.submit(key, [b"stray"])
        with pytest.raises(FencedError):
            await any_store.truncate_log(DEALER, 7, key, head)
        await any_store.truncate_log(DEALER, 1, key, head)
    await any_store.commit(DEALER, 1, 2, await batch_of(any_store, b"b", streams=(LOG, OTHER)))
    assert [entry.data async for _, entry in read_log(any_store, LOG, 1, 601)] == [b"a"] * 600 + [b"b"]
    assert [entry.id for entry in await contents(any_store, OTHER)] == ["1-0"]


async def test_what_was_acknowledged_survives_kill_9(server, store):
    batch = await batch_of(store, b"a", b"\xff")
    batch.set(keys.VISITS, "1", b"here")
    batch.set(keys.VISITS, "2", None)
    await store.commit(DEALER, 1, 1, batch)
    await store.submit(keys.REQUESTS, [b"x"])
    before = await contents(store, LOG), await tip(store, keys.REQUESTS), await store.mapping(DEALER.state)
    os.kill(server.child.pid, signal.SIGKILL)
    await server.child.stop()
    with pytest.raises(StoreDownError, match="does not answer"):
        await store.ping()
    await server.start()
    async with RedisStore(server.note.url) as again:
        assert (
            await contents(again, LOG),
            await tip(again, keys.REQUESTS),
            await again.mapping(DEALER.state),
        ) == before
        assert await again.mapping(keys.VISITS) == {"1": "here"}
        assert (await again.acquire(DEALER, "second")).epoch == 2, "the heartbeat was stored"


async def test_a_reply_of_many_megabytes_arrives_whole(store):
    await store.commit(DEALER, 1, 1, await batch_of(store, *[b"x" * 200_000] * 50))
    assert sum(len(entry.data) for entry in await contents(store, LOG)) == 10_000_000


async def test_the_reader_reads_all_but_the_vault_and_a_stranger_nothing(server, store):
    await store.commit(DEALER, 1, 1, await batch_of(store, b"a", streams=(LOG, keys.vault("t-1"))))
    reader = redis.Redis.from_url(server.note.reader_url)
    assert reader.xlen(LOG) == 1
    forbidden = [
        ("XRANGE", keys.vault("t-1"), "-", "+"),
        ("XREAD", "STREAMS", LOG, keys.vault("t-1"), 0, 0),
        ("XADD", LOG, "*", "a", "b"),
        ("EVAL", "return redis.call('XLEN', 'felt:{0}:vault:t-1')", 0),
        ("FLUSHALL",),
    ]
    for command in forbidden:
        with pytest.raises(redis.exceptions.NoPermissionError):
            reader.execute_command(*command)
    for password in (None, "wrong"):
        with pytest.raises(redis.AuthenticationError):
            redis.Redis.from_url(f"redis://127.0.0.1:{server.note.port}", password=password, protocol=2).xlen(
                LOG
            )


async def test_a_private_broker_has_no_risky_setting(store):
    assert await store.risks() == []


@pytest.mark.parametrize("broker", ["redis"])
async def test_risky_settings_are_named(server, store):
    server.owner.config_set("appendfsync", "everysec", "maxmemory-policy", "allkeys-lru")
    assert [risk.split()[2] for risk in await store.risks()] == ["appendfsync", "maxmemory-policy"]


@pytest.mark.parametrize("broker", ["embedded"])
async def test_the_embedded_broker_offers_nothing_that_it_cannot_journal(server):
    for command in [
        ("RESTORE", "k", 0, "x"),
        ("SET", "k", "v"),
        ("SAVE",),
        ("EVAL", "redis.call('RESTORE', 'k', 0, 'x')", 0),
    ]:
        with pytest.raises(redis.ResponseError, match="does not offer"):
            server.owner.execute_command(*command)


@pytest.mark.parametrize("broker", ["embedded"])
async def test_a_cancel_is_never_swallowed_whatever_step_of_a_call_it_meets(store):
    async def forever():
        while True:
            await store.mapping(DEALER.state)

    for steps in range(40):
        task = asyncio.create_task(forever())
        for _ in range(steps):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task], timeout=20)
        assert task.cancelled()
