"""A room on a primary and its replicas, under a real Sentinel, with `wait_replicas=1`."""

import re
from contextlib import ExitStack

import pytest
import redis

from felt.messages import keys
from felt.storage.redis.store import RedisStore
from felt.storage.store import START, StoreDownError
from support.needs import program
from support.ports import reserved_port
from support.rooms import Up, answers, felt, redis_server, running, until
from support.wire import Wire


class Servers(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start(self, primary=None):
        folder = self.folder / str(port := reserved_port())
        folder.mkdir()
        flags = ["--replicaof", "127.0.0.1", primary.port] if primary else []
        server = self.enter_context(redis_server(folder, "--repl-diskless-sync-delay", 0, *flags, port=port))
        server.port, server.client = port, redis.Redis.from_url(server.url)
        until(lambda: server.client.info("replication").get("master_link_status", "up") == "up")
        return server

    def watch(self, primary, replicas):
        port, conf = reserved_port(), self.folder / "sentinel.conf"
        conf.write_text(
            f"bind 127.0.0.1\nport {port}\nsentinel monitor felt 127.0.0.1 {primary.port} 1\n"
            "sentinel down-after-milliseconds felt 2000\nsentinel failover-timeout felt 5000\n"
            "logfile sentinel.log\n"
        )
        self.enter_context(running([program("redis-server"), conf, "--sentinel"], cwd=self.folder))
        until(lambda: answers(f"redis://127.0.0.1:{port}"))
        self.sentinel = redis.Redis(host="127.0.0.1", port=port)
        until(lambda: len(self.sentinel.sentinel_slaves("felt")) == replicas)
        return f"redis+sentinel://127.0.0.1:{reserved_port()},127.0.0.1:{port}/felt"

    def wait_for_promotion(self, replica):
        until(lambda: self.sentinel.sentinel_master("felt")["port"] == replica.port)


def cut_off(replica):
    """It stays a replica that Sentinel may choose, but gets nothing more."""
    replica.client.config_set("masterauth", "wrong", "masteruser", "nobody")
    replica.client.client_kill_filter(_type="master")


@pytest.fixture
def servers(tmp_path):
    with Servers(tmp_path) as servers:
        yield servers


def test_a_failover_takes_back_nothing_that_a_player_saw(servers, tmp_path):
    primary = servers.start()
    replica = servers.start(primary)
    url = servers.watch(primary, 1)
    with Up(tmp_path, "redis", "--redis", f"{url}?wait_replicas=1") as room:
        wire = Wire(room.port)
        wire.join("ann", rules="stacked")
        wire.ready()
        seen, turn = wire.sync(), wire.last("turn")["seq"]
        cut_off(replica)
        stand = {"op": "stand", "token": wire.place["token"], "id": wire.id + 1, "turn": turn}
        wire.send(stand)
        until(
            lambda: (
                primary.client.xlen(keys.COMMANDS)
                and primary.client.xrevrange(keys.COMMANDS)[0] not in replica.client.xrevrange(keys.COMMANDS)
            )
        )
        primary.kill()
        assert wire.receive().get("op") in (None, "error")
        servers.wait_for_promotion(replica)
        servers.start(replica)
        assert wire.command("stand", turn=turn)["op"] == "ok"
        assert wire.sync()[: len(seen)] == seen
        assert wire.command("leave")["op"] == "ok"
        until(lambda: '"balance": 990, "at_table": 0' in felt("accounts", "--json", "--redis", url).stdout)
        assert "Rounds replayed: 1." in felt("audit", "--redis", url).stdout


def test_a_failover_that_loses_writes_all_the_same_stops_the_room(servers, tmp_path):
    primary = servers.start()
    abreast, behind = servers.start(primary), servers.start(primary)
    with Up(tmp_path, "redis", "--redis", f"{servers.watch(primary, 2)}?wait_replicas=1") as room:
        wire = Wire(room.port)
        wire.join("ann", rules="stacked")
        # A new replica can wait a second for its first write, and one with no room at all is another case.
        until(lambda: behind.client.exists(keys.DEALER.state, keys.BANK.state) == 2)
        cut_off(behind)
        assert wire.ready()["op"] == "ok"
        abreast.kill()
        primary.kill()
        servers.wait_for_promotion(behind)
        servers.start(behind)
        assert room.process.wait(60) == 1
    assert re.search("has halted: the broker went back from the (dealer|bank)'s commit", room.log.read_text())


async def test_what_no_replica_has_is_not_read_either(servers):
    primary = servers.start()
    replica = servers.start(primary)
    async with RedisStore(f"{primary.url}?wait_replicas=1") as store:
        await store.submit(keys.FEED, [b"a"])
        until(lambda: replica.client.xlen(keys.FEED))
        assert await store.read({keys.FEED: START}, 9, 0)
        replica.client.client_pause(5000, all=False)  # it is still connected, but falls behind
        primary.client.xadd(keys.FEED, {"data": "b"})
        with pytest.raises(StoreDownError, match="0 of 1 replicas"):
            await store.read({keys.FEED: START}, 9, 0)
