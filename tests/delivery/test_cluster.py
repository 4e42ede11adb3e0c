"""compose.cluster.yaml, as processes: a real three-node Cluster, two dealers and two edges."""

import asyncio
import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

import pytest

from felt.feed import follow
from felt.messages import keys
from felt.storage.redis.store import RedisStore
from felt.storage.store import START, StoreDownError
from support.composed import Composed
from support.needs import shared
from support.ports import reserved_port
from support.rooms import SETTINGS, running, until
from support.scraping import scrape
from support.shards import seat_on_shard_1
from support.wire import Wire

NODES = ("redis", "redis-2", "redis-3")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Composed(tmp_path_factory.mktemp("cluster"), "compose.yaml", "compose.cluster.yaml") as room:
        for dealer in ("dealer", "dealer-1"):
            (room.folder / dealer / "felt.toml").write_text(SETTINGS)
        room.start("admin", *NODES)
        room.wait_for(*NODES)
        room.start("dealer", "dealer-1", "bank", "edge", "edge-2", "metrics", "cluster", "cluster")
        until(lambda: all("serving" in room.log(name) for name in ("dealer", "dealer-1", "bank")))
        room.url = room.environment("admin")["FELT_REDIS"]
        yield room


def test_two_dealers_and_two_edges_serve_while_one_of_each_is_killed(room):
    def commits(shard):
        return scrape(room.tcp["metrics"])[f'felt_commits_total{{desk="{shard}"}}']

    def probe(name, port):
        flags = f"--port {port} --prefix {name} --rules solo --players 10 --seconds 6 --loss 0.02".split()
        return running([sys.executable, shared("tools/probe.py"), *flags], stdout=subprocess.PIPE)

    for name, port in room.udp.items():
        seat_on_shard_1(Wire(port), f"early-{name}")
    with ExitStack() as stack:
        probes = [stack.enter_context(probe(name, port)) for name, port in room.udp.items()]
        before = [commits(shard) for shard in (0, 1)]
        until(lambda: all(commits(shard) > before[shard] + 30 for shard in (0, 1)))
        for name in ("dealer-1", "edge"):
            room.processes[name].kill()
            room.processes[name].wait()
        assert [load.poll() for load in probes] == [None, None]
        room.start("dealer-1", "edge")
        assert [probe.wait(150) for probe in probes] == [0, 0]
        nets = {name: net for probe in probes for name, net in json.loads(probe.stdout.read())["net"].items()}
    assert room.audit()["rounds"] >= 20
    accounts = json.loads(room.run("admin", "felt", "accounts", "--json").stdout)
    assert {account["name"]: account["balance"] - 1000 for account in accounts}.items() >= nets.items()
    assert scrape(room.tcp["dealer-1"])['felt_commit_seconds_count{service="dealer-1"}'] > 0
    assert all(map(room.is_healthy, ["dealer-1", "metrics"]))


async def test_the_writers_are_on_more_than_one_node_and_any_node_leads_to_them(room):
    first = f"127.0.0.1:{room.tcp['redis']}"
    async with RedisStore(
        room.url.replace(first, f"127.0.0.1:{reserved_port()},127.0.0.1:{room.tcp['redis-3']}")
    ) as store:
        writers = (keys.shard(0), keys.shard(1), keys.BANK)
        assert all([await store.mapping(writer.state) for writer in writers])
        assert (
            len(
                {
                    await store.script("return redis.call('CLUSTER', 'MYID')", [writer.state], [])
                    for writer in writers
                }
            )
            > 1
        )
        assert await store.risks(keys.shard(1)) == []
        with pytest.raises(StoreDownError, match="CROSSSLOT"):
            await store.call("EXISTS", *(writer.state for writer in writers))


async def test_a_consumer_follows_every_shard_with_no_gap(room):
    async def seat(name):
        await asyncio.to_thread(seat_on_shard_1, Wire(room.udp["edge-2"]), name)

    seen, newcomer = Counter(), None
    async with asyncio.timeout(40), follow(room.url) as feed:
        await seat("past")
        async for item in feed:
            seen[item.table] += 1
            assert item.event.seq == seen[item.table]
            name = item.event.name if item.event.type == "joined" else ""
            if name.startswith("past") and not newcomer:
                newcomer = asyncio.create_task(seat("new"))
            if name.startswith("new") and keys.shard_of(item.table).number:
                break
    await newcomer
    assert {keys.shard_of(table).number for table in seen} == {0, 1}


async def test_a_read_over_several_slots_wakes_for_any_and_loses_nothing(room):
    streams = [f"test:{{{tag}}}" for tag in "abc"]
    cursors, got = dict.fromkeys(streams, START), {key: [] for key in streams}

    async def write():
        for number in range(150):
            await store.submit(streams[number * number % 7 % 3], [b"%d" % number])

    async def read(wait):
        found = await store.read(cursors, 10, wait)
        for key, entries in found.items():
            cursors[key] = entries[-1].id
            got[key] += [int(entry.data) for entry in entries]
        return found

    async with RedisStore(room.url) as store:
        assert await read(0.01) == {}
        # The reads that were left waiting end with the first entry, and the second must come too.
        for payload in (b"-2", b"-1"):
            await store.submit(streams[2], [payload])
        assert len((await read(0))[streams[2]]) == 2
        writer = asyncio.create_task(write())
        while sum(map(len, got.values())) < 152:
            assert await read(4), "it slept through an entry"
        await writer
    assert all(numbers == sorted(numbers) for numbers in got.values())
    assert sorted(number for numbers in got.values() for number in numbers) == list(range(-2, 150))
