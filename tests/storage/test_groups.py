"""Consumer groups, kept with redis-py as the user `groups`, on both brokers."""

import asyncio
import json
import re
import subprocess
import sys
from itertools import count

import pytest
import redis
from structlog.testing import capture_logs

from felt.messages import keys
from felt.messages.batch import Batch, Kind
from felt.messages.keys import BANK, DEALER, FEED, LEDGER
from felt.storage import groups
from felt.storage.archive import archiver
from felt.storage.archive.archiver import Archiver, overdue
from felt.storage.archive.history import PLACE
from felt.storage.archive.room_snapshot import hashes_of
from felt.storage.embedded import compaction
from felt.storage.embedded.engine import Client, Engine
from felt.storage.embedded.journal import Journal
from felt.storage.redis.store import RedisStore
from felt.storage.store import cursor_field, read_heads
from felt.storage.trimmer import Trimmer
from storage.test_contract import server  # noqa: F401
from support.histories import in_process
from support.needs import ROOT
from support.rooms import Up, redis_server, running, until
from support.wire import Wire

LOG = keys.table_log("t-1")
ROUND = ("round_opened", b'{"start":{}}')  # the archiver may cut before each


class Room:
    """A dealer's writes and an archiver's, each as its own user, and a consumer beside them."""

    def __init__(self, broker, dealer, archiving, folder):
        self.broker, self.dealer, self.archiving, self._folder = broker, dealer, archiving, folder
        self.user = redis.Redis.from_url(broker.note.url_of("groups"), protocol=2, decode_responses=True)
        self._commits, self._clock = count(1), count(step=10)
        self._trimmer = Trimmer(FEED, BANK, keep=10)

    async def write(self, key, entries):
        """To the log all at once; to the feed a commit at a time, with trimming, behind a prompt bank."""
        for size in [entries] if key == LOG else [1] * entries:
            batch = Batch(await read_heads(self.dealer, DEALER))
            for _ in range(size):
                batch.append(key, Kind.LOG if key == LOG else Kind.RELAY, *ROUND)
            if key == FEED:
                await self._trimmer.trim(self.dealer, batch, 1, next(self._clock))
            await self.dealer.commit(DEALER, 1, next(self._commits), batch)
        await Archiver(self.archiving, self._folder, 10).move()

    def read(self, key, group, count=None, ack=True):
        """The entries' numbers."""
        found = self.user.xreadgroup(group, "me", {key: ">"}, count=count)
        entries = found[0][1] if found else []
        if ack and entries:
            self.user.xack(key, group, *(entry_id for entry_id, _ in entries))
        return [int(fields.get("n", entry_id[:-2])) for entry_id, fields in entries]

    async def standing(self, group):
        async with RedisStore(self.broker.note.reader_url) as store:
            (found,) = [s for s in await groups.read_standings(store) if s.group == group]
        return found


@pytest.fixture
async def room(server, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr(groups, "MAX_HELD", 40)
    monkeypatch.setattr(archiver, "SEGMENT_ENTRIES", 15)
    server.owner.hset(BANK.state, cursor_field(FEED), f"{10**15}-0 0")
    async with (
        RedisStore(server.note.url_of("dealer")) as dealer,
        RedisStore(server.note.url_of("archiver")) as archiving,
    ):
        await dealer.acquire(DEALER, "0123456789abcdef")
        yield Room(server, dealer, archiving, tmp_path / "archive")


async def test_the_user_makes_no_key_but_the_rooms_readable_streams(room):
    hashes = [*hashes_of(DEALER), *hashes_of(BANK), groups.notes_key(DEALER), groups.notes_key(BANK), PLACE]
    others = [DEALER.heartbeat, BANK.heartbeat, DEALER.key("copy"), DEALER.key("seen"), "another program's"]
    room.broker.owner.xgroup_create(vault := keys.vault("t-1"), "STREAMS", 0, mkstream=True)
    for key in [*hashes, *others, vault]:
        with pytest.raises(redis.exceptions.NoPermissionError):
            room.user.xgroup_create(key, "g", 0, mkstream=True)
    for command in [
        ("XREADGROUP", "GROUP", "STREAMS", FEED, "STREAMS", vault, ">"),
        ("XAUTOCLAIM", vault, "STREAMS", "me", 0, 0),
        ("XINFO", "STREAM", vault),
    ]:
        with pytest.raises(redis.exceptions.NoPermissionError):
            room.user.execute_command(*command)
    for key in (LOG, FEED, LEDGER, keys.COMMANDS, keys.ANSWERS):
        room.user.xgroup_create(key, "early", "$", mkstream=True)
    await room.write(LOG, 2)
    for command in [("XDEL", LOG, "1-0"), ("XSETID", LOG, "9-0")]:
        with pytest.raises(redis.ResponseError, match=r"no permissions|may not run|unknown command"):
            room.user.execute_command(*command)
    assert room.read(LOG, "early") == [1, 2]


@pytest.mark.parametrize("key", [LOG, FEED], ids=["log", "feed"])
async def test_trimming_waits_for_what_is_unread_or_pending_up_to_the_bound(room, key):
    room.user.xgroup_create(key, "slow", 0, mkstream=True)
    await room.write(key, 30)
    assert (await room.standing("slow"))[3:] == (0, 30, 0, 0)
    assert room.read(key, "slow", 5) == [1, 2, 3, 4, 5]
    assert room.read(key, "slow", 3, ack=False) == [6, 7, 8]
    assert room.read(key, "slow", 12) == list(range(9, 21))
    await room.write(key, 10)
    assert room.user.xlen(key) == 35
    assert await overdue(room.archiving, 0) == 0
    assert (await room.standing("slow"))[3:] == (3, 20, 0, 0)

    with capture_logs() as logged:
        await room.write(key, 50)
    left = room.read(key, "slow")
    assert 50 <= len(left) <= 60
    lost = 3 + left[0] - 21
    assert sum(line["lost"] for line in logged if line["group"] == "slow") == lost
    await room.write(key, 1)
    assert room.user.xlen(key) <= 13  # the three that are still pending are gone, and hold up nothing
    assert (await room.standing("slow"))[3:] == (3, 1, lost, lost)


@pytest.mark.parametrize("key", [LOG, FEED], ids=["log", "feed"])
async def test_a_group_made_after_trimming_never_looks_complete(room, key):
    room.user.xgroup_create(key, "early", 0, mkstream=True)
    room.user.xgroup_create(key, "late", 0)
    for turn in range(3):
        await room.write(key, 10)
        room.read(key, "early")
        if turn == 1:
            room.user.xgroup_destroy(key, "late")
    room.user.xgroup_create(key, "late", 0)
    assert (missed := room.read(key, "late")[0] - 1)
    for _ in range(2):
        assert (await room.standing("late"))[4:] == (0, missed, 0)
        await room.write(key, 15)
        room.read(key, "late"), room.read(key, "early")
    assert (await room.standing("early"))[4:] == (0, 0, 0)
    room.user.xgroup_setid(key, "early", 0)
    assert (await room.standing("early")).missed == 60 - room.user.xlen(key)
    room.user.xgroup_setid(key, "early", f"{2**64 - 1}-{2**64 - 1}")
    await room.write(key, 1)
    assert (await room.standing("early")).lag == 0


def pending(client, key=LOG):
    listed = client.xpending_range(key, "g", "-", "+", 1000)
    return [(entry["message_id"], entry["consumer"], entry["times_delivered"]) for entry in listed]


async def test_a_group_goes_with_a_log_that_is_copied_and_gets_the_entry_after_a_stray(room):
    room.user.xgroup_create(LOG, "g", 0, mkstream=True)
    room.user.xgroup_create(empty := keys.table_log("t-2"), "g", 0, mkstream=True)
    await room.write(LOG, 6)
    room.broker.owner.xadd(LOG, {"data": "stray"})
    room.read(LOG, "g", ack=False)
    room.user.xack(LOG, "g", "1-0")
    room.user.xclaim(LOG, "g", "other", 0, ["3-0", "4-0"])
    before = pending(room.user)
    await room.dealer.truncate_log(DEALER, 1, LOG, 6)
    await room.dealer.truncate_log(DEALER, 1, empty, 0)
    assert pending(room.user) == before[:-1]
    await room.write(LOG, 1)
    assert room.read(LOG, "g") == [7]
    assert room.read(empty, "g") == []


@pytest.mark.parametrize("protocol", [2, 3])
async def test_a_group_survives_a_restart(room, protocol):
    user = redis.Redis.from_url(room.broker.note.url_of("groups"), protocol=protocol)
    user.xgroup_create(LOG, "g", "$", mkstream=True)
    await room.write(LOG, 8)
    user.xreadgroup("g", "a", {LOG: ">"}, count=5)
    user.xreadgroup("g", "b", {LOG: ">"}, count=1, noack=True)
    user.xack(LOG, "g", "1-0")
    user.xclaim(LOG, "g", "b", 0, ["3-0"])
    assert len(user.xautoclaim(LOG, "g", "c", 0, "5-0")[1]) == 1
    assert user.xpending(LOG, "g")["pending"] == 4
    assert len(user.xinfo_consumers(LOG, "g")) == 3
    await room.broker.child.stop()
    await room.broker.start()
    user = redis.Redis.from_url(room.broker.note.url_of("groups"), decode_responses=True)
    assert pending(user) == [("2-0", "a", 1), ("3-0", "b", 2), ("4-0", "a", 1), ("5-0", "c", 2)]
    assert user.xinfo_groups(LOG)[0]["last-delivered-id"] == "6-0"


async def test_a_waiting_consumer_gets_the_next_entry_and_one_that_hung_up_does_not(room):
    room.user.xgroup_create(LOG, "g", 0, mkstream=True)
    gone, waiting = (room.user.connection_pool.make_connection() for _ in range(2))

    def blocked():
        if room.broker.kind == "redis":
            return room.broker.owner.info("clients")["blocked_clients"]
        return len(room.user.xinfo_consumers(LOG, "g"))

    for number, (name, connection) in enumerate([("gone", gone), ("waiting", waiting)], 1):
        connection.send_command("XREADGROUP", "GROUP", "g", name, "BLOCK", 0, "STREAMS", LOG, ">")
        until(lambda number=number: blocked() == number)
    gone.disconnect()
    await room.dealer.truncate_log(DEALER, 1, LOG, 0)
    await room.write(LOG, 1)
    assert waiting.read_response()[0][1][0][0] == "1-0"
    assert pending(room.user) == [("1-0", "waiting", 1)]


def test_compaction_keeps_groups_as_they_stand(tmp_path, monkeypatch):
    monkeypatch.setattr(compaction, "SPARE_WRITES", 20)
    monkeypatch.setattr(compaction, "_LOOK_EVERY_WRITES", 1)
    client = Client(engine := Engine(Journal(path := tmp_path / "journal"), halt=pytest.fail))

    def run(client, *commands):
        return [client.execute(command.encode().split()) for command in commands]

    run(client, "XGROUP CREATE log g 0 MKSTREAM", "XGROUP CREATE bare g 0 MKSTREAM", "XGROUP DESTROY bare g")
    run(client, *(f"XADD log {n}-0 data x" for n in range(1, 41)))
    run(client, "XREADGROUP GROUP g a COUNT 37 STREAMS log >", "XCLAIM log g b 0 2-0 36-0")
    run(client, "XACK log g 37-0", "XGROUP CREATECONSUMER log g c", "XTRIM log MAXLEN 6")
    engine.compactor.thread.join()
    assert engine.journal.writes < 20
    run(client, "XGROUP CREATE bare later 0", "XAUTOCLAIM log g c 0 0 COUNT 3")
    asked = ["XINFO GROUPS log", "XINFO GROUPS bare", "XPENDING log g", "XREADGROUP GROUP g b STREAMS log 0"]
    assert run(Client(Engine(Journal(path), halt=pytest.fail)), *asked) == run(client, *asked)


async def test_a_dealer_whose_user_release_one_made_still_trims_and_mends(tmp_path):
    with redis_server(tmp_path, "--user", "dealer", "on", ">old", "~*", "+@all", "-xinfo") as process:
        async with RedisStore(process.url.replace("//", "//dealer:old@")) as store:
            await store.acquire(DEALER, "me")
            for entry_id in ("1-0", "7-7"):
                await store.call("XADD", LOG, entry_id, "data", "x")
            assert await store.groups([LOG]) == {}
            await store.truncate_log(DEALER, 1, LOG, 1)
            assert await store.length(LOG) == 1


async def test_the_manuals_consumer_reads_a_running_room_and_streams_shows_it(tmp_path, capsys):
    manual = (ROOT / "docs/operations.md").read_text()
    (program,) = re.findall(r"```python\n(import json, os, redis.*?)```", manual, re.DOTALL)
    with Up(tmp_path, "redis") as up:
        url = (await in_process(capsys, "redis-url", "--groups", "--data", up.data)).strip()
        with running(
            [sys.executable, "-c", program], env={"GROUPS_URL": url}, stdout=subprocess.PIPE
        ) as mine:
            await asyncio.to_thread(Wire(up.port).join, "ann", rules="stacked")
            assert mine.stdout.readline() == "1-0 opened\n"
        redis.Redis.from_url(url).xgroup_create(keys.ANSWERS, b"\xff\x1b[2J", 0, mkstream=True)
        listed = json.loads(await in_process(capsys, "streams", "--json", "--data", up.data))["groups"]
        assert [(g["stream"], g["consumers"], g["missed"]) for g in listed] == [
            (LEDGER, 1, 0),
            (keys.ANSWERS, 0, None),
        ]
        shown = await in_process(capsys, "streams", "--data", up.data)
    assert re.search(r"ledger +mine", shown)
    assert "may miss entries" in shown
    assert "\x1b" not in shown
