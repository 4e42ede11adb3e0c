"""The edge's answers from the archive, on a real broker and real files."""

import asyncio
import json
import threading
from contextlib import asynccontextmanager
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from felt.base.limits import MAX_NAME_BYTES, MAX_REPLY_BYTES, MAX_RULES_NAME_CHARACTERS
from felt.base.records import encode
from felt.base.runtime import in_background
from felt.engine.events import RoundOpened, RoundStart, Seated
from felt.engine.menu import build_menu
from felt.engine.registry import presets
from felt.messages import keys
from felt.protocol import replies
from felt.storage.archive.history import PLACE, History
from felt.storage.archive.segments import Archive
from felt.storage.redis.store import RedisStore
from felt_edge import old_events
from felt_edge.relay import Relay
from felt_edge.sessions import Peer
from support.long_rooms import play_and_archive
from support.rooms import redis_server

TABLE, VEGAS = "vegas-1", build_menu({}).rules["vegas"]


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    async def play():
        async with RedisStore(server.url) as store:
            await play_and_archive(store, folder, {"ann": "vegas"}, {}, 150)
            await store.call("DEL", PLACE)
            return await History(store).mark(keys.table_log(TABLE))

    folder = tmp_path_factory.mktemp("archive")
    with redis_server(tmp_path_factory.mktemp("redis"), "--appendonly", "no") as server:
        yield SimpleNamespace(url=server.url, folder=folder, mark=asyncio.run(play()))


class Spectators:
    def __init__(self, store, folder):
        self._replies = {}
        self.relay = Relay(store, self._hear, Random(0), archive=folder)

    def _hear(self, data, peer):
        self._replies[peer].set_result(json.loads(data))

    async def sync(self, after):
        """By a new spectator."""
        peer = Peer(("10.0.0.9", 5000 + len(self._replies)))
        self._replies[peer] = asyncio.get_running_loop().create_future()
        place = replies.Welcome(table=TABLE, after=0, head=0, rule_set=VEGAS)
        token = self.relay._edge.sessions.open(str(peer), peer, False, place, self.relay.now()).token
        self.relay.receive([(encode({"op": "sync", "token": token, "after": after}), peer)])
        return await self._replies[peer]


@asynccontextmanager
async def edge_on(url, folder):
    async with asyncio.timeout(30), RedisStore(url) as store:
        spectators = Spectators(store, folder)
        async with in_background(spectators.relay.run()):
            while not spectators.relay._edge.lobby.heads.get(TABLE):
                await asyncio.sleep(0.01)
            yield spectators


async def test_an_edge_that_has_no_archive_says_where_the_broker_begins(past):
    async with edge_on(past.url, None) as edge:
        reply = await edge.sync(3)
    assert (reply["code"], reply["after"], reply["oldest"]) == ("archived", 3, past.mark + 1)


async def test_a_disk_that_hangs_holds_up_only_those_who_wait_for_it(past, monkeypatch):
    reading, may_go_on, read = threading.Event(), threading.Event(), Archive.read
    monkeypatch.setattr(Archive, "read", lambda *given: (reading.set(), may_go_on.wait(20), read(*given))[2])
    async with edge_on(past.url, past.folder) as edge:
        old = asyncio.create_task(edge.sync(0))
        await asyncio.to_thread(reading.wait, 20)
        assert (await edge.sync(past.mark))["events"][0]["seq"] == past.mark + 1 and not old.done()
        may_go_on.set()
        assert (await old)["events"][0]["seq"] == 1


async def test_the_edge_rests_for_three_times_as_long_as_old_events_took(past, monkeypatch):
    each_seconds, now = 0.01, asyncio.get_running_loop().time
    monkeypatch.setattr(old_events, "time", SimpleNamespace(process_time=count(0, each_seconds).__next__))
    async with edge_on(past.url, past.folder) as edge:
        began = now()
        await asyncio.gather(*(edge.sync(after) for after in range(11)))
        assert now() - began > 9 * 4 * each_seconds


async def test_what_is_kept_for_readers_is_bounded_however_many_there_are(past, monkeypatch):
    monkeypatch.setattr(old_events, "_ENTRIES_KEPT", 100)
    async with edge_on(past.url, past.folder) as edge:
        for after in range(0, past.mark, 40):
            assert (await edge.sync(after))["events"][0]["seq"] == after + 1
        assert 0 < sum(len(page.entries) for page in edge.relay._old_events._kept.values()) <= 100


@pytest.mark.parametrize("preset", presets())
def test_old_rules_always_fit_the_first_round_and_never_overfill_a_later_one(preset):
    name, rules = "r" * MAX_RULES_NAME_CHARACTERS, presets()[preset]
    table, start = f"{name}-6300000", RoundStart(table="t-1", rules=rules)
    place = replies.Welcome(table=table, after=0, head=0, rule_set=VEGAS.model_copy(update={"decks": 3}))
    first = RoundOpened(seq=1, round=1, at=10**13, game=rules.game, rules=name, seats=(), start=start)
    assert old_events.with_old_rules([first], place)[0].rule_set == rules
    for taken in range(rules.seats + 1):
        seats = tuple(Seated(seat=seat, name="n" * MAX_NAME_BYTES, chips=10**11) for seat in range(taken))
        (told,) = old_events.with_old_rules([replace(first, seats=seats)], place)
        assert len(replies.event_datagrams(table, 10**12, [replies.wire_event(told)])[0]) <= MAX_REPLY_BYTES
