"""Following a real Redis, which the test writes to as dealers do."""

import asyncio
from itertools import count

import pytest

from felt.base.errors import BadInputError, FeltError
from felt.engine.interface.events import Unknown
from felt.events import Readied, RoundOpened
from felt.feed import Gap, follow
from felt.games.duel.events import DuelStood
from felt.messages import keys
from felt.messages.batch import Batch, Kind
from felt.storage.redis.store import RedisStore
from felt.storage.store import read_heads
from felt_dealer.output import Output
from support.rooms import redis_server

FAR = "duel-100001"  # on shard 1


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("redis"), "--appendfsync", "no") as process:
        yield process


class Dealers:
    def __init__(self, store, url):
        self.store, self.url, self.clock = store, url, count(1)

    async def commit(self, shard, fill):
        state = await self.store.acquire(shard, "test")
        batch = Batch(await read_heads(self.store, shard))
        batch.set(shard.state, "room", b"one")
        fill(batch)
        await self.store.commit(shard, state.epoch, state.commit + 1, batch)

    async def deal(self, table, rounds=1):
        """Three events a round, in one commit."""

        def fill(batch):
            seqs, output = count(batch.heads.get(keys.table_log(table), 0) + 1), Output()
            kinds = [
                (RoundOpened, {"game": "duel", "rules": "duel", "seats": ()}),
                (Readied, {"seat": 0, "bet": 0}),
                (DuelStood, {"seat": 0}),
            ]
            output.events[table, "duel"] = [
                kind(seq=next(seqs), at=next(self.clock), round=1, **fields)
                for kind, fields in kinds * rounds
            ]
            output.write(batch)

        await self.commit(keys.shard_of(table), fill)


@pytest.fixture
async def dealers(server):
    async with RedisStore(server.url) as store:
        await store.call("FLUSHALL")
        dealers = Dealers(store, server.url)
        await dealers.deal("duel-1")
        yield dealers


async def take(feed, how_many):
    async with asyncio.timeout(30):
        items = [await anext(feed) for _ in range(how_many)]
    return [item if isinstance(item, Gap) else (item.table, item.event.seq) for item in items]


def run_of(table, first, last):
    return [(table, seq) for seq in range(first, last + 1)]


async def test_the_past_comes_in_order_of_time_and_any_cursor_goes_on_with_the_next_event(dealers):
    for table in (FAR, "duel-2", "duel-1"):
        await dealers.deal(table)
    async with follow(dealers.url, wait=False) as feed:
        cursors = [feed.cursor]
        whole = [(item, cursors.append(feed.cursor))[0] async for item in feed]
    assert [item.event.at for item in whole] == list(range(1, 13))
    assert {type(item.event) for item in whole} == {RoundOpened, Readied, DuelStood}
    for done, cursor in enumerate(cursors):
        async with follow(dealers.url, cursor, wait=False) as feed:
            assert [item async for item in feed] == whole[done:]


async def test_from_now_it_gives_what_is_new_also_on_a_shard_that_comes_later(dealers):
    async with follow(dealers.url, "now") as feed:
        for table, first in (("duel-1", 4), ("duel-1", 7), (FAR, 1), (FAR, 4), ("duel-1", 10)):
            taking = asyncio.create_task(take(feed, 3))
            await dealers.deal(table)
            assert await taking == run_of(table, first, first + 2)


async def test_what_was_trimmed_from_the_feed_is_filled_in_from_the_logs(dealers):
    async with follow(dealers.url) as feed:
        await take(feed, 3)
        await dealers.deal("duel-1")
        await take(feed, 3)
        for table in ("duel-2", "duel-1"):
            await dealers.deal(table)
        await dealers.store.call("XTRIM", keys.FEED, "MAXLEN", 1)
        await dealers.store.call("XADD", keys.FEED, "*", "data", "not the dealer's")
        assert await take(feed, 6) == run_of("duel-2", 1, 3) + run_of("duel-1", 7, 9)
        await dealers.deal("duel-1")
        assert await take(feed, 3) == run_of("duel-1", 10, 12)


async def test_a_log_that_has_lost_its_beginning_is_a_gap_and_is_told_once(dealers):
    await dealers.deal("duel-1", rounds=400)
    await dealers.store.call("XTRIM", keys.table_log("duel-1"), "MINID", "601-0")
    async with follow(dealers.url) as feed:
        assert await take(feed, 1) == [Gap("duel-1", 1, 600)]
        cursor = feed.cursor
    async with follow(dealers.url, cursor) as feed:
        assert await take(feed, 603) == run_of("duel-1", 601, 1203)


async def test_it_outlasts_a_lost_connection_and_passes_on_an_event_of_a_later_version(dealers):
    async with follow(dealers.url) as feed:
        await take(feed, 3)
        await dealers.store.call("CLIENT", "KILL", "TYPE", "normal")
        novel = b'{"type":"tipped","seq":4,"round":1,"at":9}'
        await dealers.commit(
            keys.DEALER, lambda b: b.append(keys.table_log("duel-1"), Kind.LOG, "tipped", novel)
        )
        await dealers.deal("duel-1")
        assert (await anext(feed)).event == Unknown(seq=4, round=1, at=9, named="tipped")


@pytest.mark.parametrize(
    ("cursor", "error", "words"),
    [
        ("", BadInputError, "no cursor"),
        ('{"room":"one","tables":{"duel-1":-1}}', BadInputError, "no cursor"),
        ('{"room":"two","tables":{}}', FeltError, "another room"),
        ('{"room":"one","tables":{"duel-1":4}}', FeltError, "lost events"),
    ],
)
async def test_a_cursor_that_is_not_this_rooms_is_refused(dealers, cursor, error, words):
    with pytest.raises(error, match=words):
        async with follow(dealers.url, cursor):
            pass
