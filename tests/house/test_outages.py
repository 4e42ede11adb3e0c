"""Real rooms with a process that is down or frozen."""

import json
import os
import signal
import time

from support.ports import reserved_port
from support.rooms import FELT, SETTINGS, Up, felt, is_running, redis_server, running, until
from support.wire import Wire

TURN_SECONDS = 2


def test_no_turn_runs_out_while_the_edge_is_frozen_or_down_and_its_clock_starts_afresh(tmp_path):
    (config := tmp_path / "felt.toml").write_text(f"{SETTINGS}turn_seconds = {TURN_SECONDS}")
    port = reserved_port()
    with redis_server(tmp_path) as redis:

        def serve(service, *flags):
            return running([*FELT, "serve", service, "--redis", redis.url, "--config", config, *flags])

        def edge():
            return serve("edge", "--bind", "127.0.0.1", "--port", port)

        def outlast_the_clock():
            time.sleep(2 * TURN_SECONDS)
            return time.time()

        def timed_out_at(round_number):
            def stands():
                lines = felt("export", "--table", "stacked-1", "--redis", redis.url).stdout.splitlines()
                return [event for event in map(json.loads, lines) if event["type"] == "stood"]

            (stood,) = until(lambda: stands()[round_number - 1 :])
            assert stood["timed_out"]
            return stood["at"] / 1000

        with serve("dealer"), serve("bank"):
            with edge() as process:
                (ann := Wire(port)).join("ann", rules="stacked")
                ann.ready()
                process.send_signal(signal.SIGSTOP)
                back_at = outlast_the_clock()
                process.send_signal(signal.SIGCONT)
                assert timed_out_at(1) >= back_at + TURN_SECONDS - 0.01
                ann.ready()
                process.kill()
            back_at = outlast_the_clock()
            with edge():
                assert timed_out_at(2) >= back_at + TURN_SECONDS - 0.01


def test_felt_up_reports_and_replaces_every_child_that_freezes(tmp_path):
    with Up(tmp_path, "redis") as room:
        (ann := Wire(room.port)).join("ann", rules="stacked")
        ann.ready()
        frozen = {name: pid for name, pid in room.pids.items() if name != "room"}
        try:
            for pid in frozen.values():
                os.kill(pid, signal.SIGSTOP)
            until(lambda: all(room.pids[name] != pid for name, pid in frozen.items()))
        finally:
            for pid in filter(is_running, frozen.values()):
                os.kill(pid, signal.SIGCONT)
        assert room.log.read_text().count("frozen") == len(frozen) == 4
        ann = Wire(room.port)
        assert ann.join("ann")["resumed"] and ann.move("stand")["op"] == "ok"
        assert room.accounts() == {"ann": (0, 990)}
