"""Shards under `felt up`, and what metrics and health checks say of a room, well or ill."""

import asyncio
import os
import re
import signal

import pytest
import yaml
from structlog.testing import capture_logs

from felt.base.errors import BadInputError, FeltError
from felt.engine.menu import build_menu
from felt.messages import keys
from felt.storage.redis.store import RedisStore
from felt_cli.commands import health
from felt_cli.settings import load
from felt_house import Room, services
from felt_house.health import check_writer
from support.needs import ROOT
from support.ports import reserved_port
from support.rooms import SETTINGS, Up, felt, redis_server, until
from support.scraping import scrape
from support.shards import seat_on_shard_1
from support.wire import Wire


def open_to_others(folder):
    for path in folder.iterdir():
        if path.stat().st_mode & 0o077:
            yield from open_to_others(path) if path.is_dir() else [path.name] * bool(path.stat().st_size)


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    port = reserved_port()
    with Up(
        tmp_path_factory.mktemp("room"),
        "redis",
        "--metrics-port",
        port,
        settings=f"keep_events = 20\n{SETTINGS}",
    ) as room:
        room.metrics_port, room.scrape = port, lambda: scrape(port)
        yield room


def test_metrics_count_what_players_do_and_hold_all_that_the_alerts_ask_for(room):
    wire = Wire(room.port)
    wire.join("ann", rules="stacked")
    assert [wire.ready()["op"], wire.move("split")["code"], wire.move("stand")["op"]] == [
        "ok",
        "illegal",
        "ok",
    ]
    room.redis().xadd(keys.COMMANDS, {"data": "junk"})
    room.redis().xgroup_create(keys.LEDGER, "idle", "$")
    wanted = {
        f'felt_group_missed_entries{{group="idle",stream="{keys.LEDGER}"}}': 0,
        'felt_moves_total{service="dealer"}': 2,
        'felt_players{desk="0",game="blackjack"}': 1,
        'felt_dead_letters_total{desk="0"}': 1,
        'felt_staffed{desk="bank"}': 1,
        'felt_service_up{service="edge"}': 1,
        f'felt_lag_entries{{desk="bank",stream="{keys.FEED}"}}': 0,
    }
    until(lambda: wanted.items() <= room.scrape().items())
    until(lambda: room.scrape().get('felt_refusals_total{code="illegal",service="edge"}'))
    page = room.scrape()
    assert page['felt_latency_seconds_bucket{le="+Inf",service="dealer"}'] >= 4
    assert page['felt_tables{desk="0",game="blackjack"}'] >= 2
    manual = (ROOT / "docs/operations.md").read_text()
    names = {series.partition("{")[0] for series in page}
    for rule in yaml.safe_load((ROOT / "docs/alerts.yaml").read_text())["groups"][0]["rules"]:
        assert set(re.findall(r"felt_\w+", rule["expr"])) <= names
        assert f"`{rule['alert']}`" in manual
    assert all(
        re.sub("_(bucket|sum|count)$", "", name) in manual for name in names if name.startswith("felt")
    )


def test_a_frozen_bank_shows_as_lag_and_as_ill_health(room):
    wire, feed = Wire(room.port), f'{{desk="bank",stream="{keys.FEED}"}}'
    wire.join("bob", rules="stacked")
    assert "at work" in room.look("health", "bank")
    os.kill(room.pids["bank"], signal.SIGSTOP)
    try:
        wire.ready()
        until(lambda: room.scrape()['felt_staffed{desk="bank"}'] == 0)
        page = room.scrape()
        assert page[f"felt_lag_entries{feed}"] >= 1
        assert page[f"felt_lag_seconds{feed}"] > 1
        assert "No bank is at work" in felt("health", "bank", "--data", room.data, status=1).stderr
    finally:
        os.kill(room.pids["bank"], signal.SIGCONT)
    until(lambda: room.scrape()[f"felt_lag_seconds{feed}"] == 0)


def test_an_edge_that_offers_tables_but_cannot_pass_anything_on_is_ill(room, monkeypatch):
    check = ("health", "edge", "--data", room.data, "--port", room.port)
    assert "at work" in felt(*check).stdout
    monkeypatch.setattr(health, "_EDGE_SECONDS", 0.5)
    room.redis().acl_setuser("edge", enabled=True, commands=["-xadd"])
    try:
        assert Wire(room.port).discover()["tables"]
        with pytest.raises(FeltError, match="has not let a spectator in"):
            asyncio.run(
                health.check_health("edge", load(None, data=room.data, port=room.port), by_folder=True)
            )
    finally:
        room.redis().acl_setuser("edge", enabled=True, commands=["+xadd"])


async def test_a_service_whose_heart_beats_is_ill_if_no_work_can_reach_it_or_its_work_waits(tmp_path):
    with redis_server(tmp_path) as server:
        async with RedisStore(server.url) as store:
            await store.acquire(keys.DEALER, "stuck")
            await check_writer(store, keys.DEALER)
            await store.acquire(keys.shard(2), "unreachable")
            with pytest.raises(FeltError, match="until shard 1 has had a dealer"):
                await check_writer(store, keys.shard(2))
            with pytest.raises(FeltError, match="never had a shard 1"):
                await check_writer(store, keys.shard(1))
            await store.submit(keys.COMMANDS, [b"{}"])
            with pytest.raises(FeltError, match=r"has taken nothing from felt:\{0\}:commands"):
                await check_writer(store, keys.DEALER)


async def test_a_dealer_that_no_player_can_reach_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(services, "_HOLE_SECONDS", 0)
    with redis_server(tmp_path) as server, capture_logs() as lines:
        dealer = asyncio.create_task(services.serve_dealer(server.url, build_menu({}), 2, 10))
        try:
            await asyncio.to_thread(until, lambda: any("sent to shard 2" in str(line) for line in lines))
        finally:
            dealer.cancel()
            await asyncio.wait([dealer])


def test_health_is_told_the_port_of_a_page_by_its_flag(room):
    assert "is served" in room.look("health", "metrics", "--metrics-port", room.metrics_port)
    assert "--web-port" in felt("health", "web", "--web-port", reserved_port(), status=1).stderr


def test_redis_is_asked_to_compact_once_its_file_has_grown(room):
    def facts():
        return room.redis().info("persistence")

    assert facts()["aof_rewrites"] == 0
    for _ in range(17):
        room.redis().set("filler", bytes(1 << 20))
    room.redis().delete("filler")
    until(lambda: facts()["aof_current_size"] < 4 << 20)
    assert facts()["aof_rewrites"] == 1


def test_a_folder_keeps_a_dealer_for_every_shard_that_it_has_had(tmp_path):
    with pytest.raises(BadInputError, match="from 1 to"):
        Room(shards=0)
    (tmp_path / "data").mkdir(0o755)
    with Up(tmp_path, "embedded", "--shards", 2) as room:
        name = seat_on_shard_1(wire := Wire(room.port), "ann")
    with Up(tmp_path, "embedded") as room:
        welcome = Wire(room.port).join(name, rules="solo")
        assert (welcome["table"], welcome["resumed"]) == (wire.place["table"], True)
        assert {"dealer", "dealer-1"} < set(room.pids)
        assert list(open_to_others(room.data)) == []


def test_the_archiver_starts_when_there_is_history_and_again_when_it_dies(room):
    def archived():
        return int(room.redis().hget(keys.DEALER.archived, keys.table_log(wire.place["table"])) or 0)

    wire = Wire(room.port)
    wire.join("cyd", rules="stacked")
    assert "archiver" not in room.pids
    for _ in range(30):
        wire.ready()
        wire.move("stand")
    until(lambda: "archiver" in room.pids)
    room.kill("archiver")
    until(archived)
    assert "Entries overdue: " in room.look("health", "archiver")
    assert room.audit()["rounds"] >= 30
    assert (room.data.stat().st_mode & 0o077, list(open_to_others(room.data))) == (0, [])
