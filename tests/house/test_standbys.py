"""Services run one by one, with standbys, on a real Redis."""

import re
import signal
from contextlib import ExitStack

import pytest
import redis

from support.rooms import FELT, SETTINGS, felt, redis_server, running, until
from support.wire import Wire


class Services:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.started = folder, stack, 0
        self.url = stack.enter_context(redis_server(folder)).url
        self.redis = redis.Redis.from_url(self.url, decode_responses=True)
        (folder / "felt.toml").write_text(SETTINGS)

    def start(self, service, says):
        self.started += 1
        log = self.folder / f"{self.started}.log"
        command = [*FELT, "serve", service, "--redis", self.url, "--bind", "127.0.0.1", "--port", 0]
        with log.open("w") as file:
            process = self.stack.enter_context(running(command, cwd=self.folder, stderr=file))
        process.log = log
        until(lambda: says in log.read_text())
        return process

    def edge(self):
        log = self.start("edge", "listening").log.read_text()
        return int(re.search(r'"address": ?"127\.0\.0\.1:(\d+)"', log)[1])


@pytest.fixture
def services(tmp_path):
    with ExitStack() as stack:
        yield Services(tmp_path, stack)


@pytest.mark.parametrize("role", ["dealer", "bank"])
@pytest.mark.long("bank")
def test_a_standby_takes_over_in_mid_round_however_the_first_one_goes(services, role):
    wire = Wire(services.edge())
    first = {name: services.start(name, "serving") for name in ("dealer", "bank")}[role]
    wire.join("ann", rules="stacked", buy_in=100)
    heartbeat = f"felt:{{{'bank' if role == 'bank' else 0}}}:heartbeat"
    for number in (signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP):
        standby, owner = services.start(role, "standing by"), services.redis.get(heartbeat)
        wire.ready()
        first.send_signal(number)
        if number == signal.SIGTERM:
            assert first.wait(30) == 0
            assert services.redis.get(heartbeat) != owner, "the lease was left to run out"
        assert wire.move("stand")["op"] == "ok"
        assert wire.command("buy", chips=10)["op"] == "ok"
        assert not wire.last("stood")["timed_out"]
        frozen, first = first, standby
    # It wakes holding entries that it read long ago, and tries to act on them.
    frozen.send_signal(signal.SIGCONT)
    until(lambda: "standing by" in frozen.log.read_text().partition("rebuilding")[2])
    assert wire.command("leave")["op"] == "ok"
    until(
        lambda: '"balance": 970, "at_table": 0' in felt("accounts", "--json", "--redis", services.url).stdout
    )
    assert "Rounds replayed: 3." in felt("audit", "--redis", services.url).stdout


def test_play_goes_on_without_the_bank_which_catches_up(services):
    services.start("dealer", "serving")
    bank, wire = services.start("bank", "serving"), Wire(services.edge())
    wire.join("ann", rules="stacked")
    bank.terminate()
    bank.wait(30)
    assert [wire.ready()["op"], wire.move("stand")["op"]] == ["ok", "ok"]
    assert "The bank is behind" in felt("audit", "--redis", services.url).stdout
    services.start("bank", "serving")
    until(lambda: "990" in felt("accounts", "--redis", services.url).stdout)


def test_one_name_joining_through_two_real_edges_at_once_gets_one_seat(services):
    for name in ("dealer", "bank"):
        services.start(name, "serving")
    wires = [Wire(services.edge()) for _ in range(2)]
    joins = [wire.opening("join", name="ann", key="k", rules="stacked") for wire in wires]
    for wire, join in zip(wires, joins, strict=True):
        wire.send(join)
    welcomes = [wire.enter(join) for wire, join in zip(wires, joins, strict=True)]
    assert sorted((welcome["sitting"], welcome["resumed"]) for welcome in welcomes) == [(1, False), (1, True)]
    assert sorted(wire.command("ready", round=1, bet=10).get("code", "ok") for wire in wires) == [
        "ok",
        "replaced",
    ]
