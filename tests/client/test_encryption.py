"""Encrypted play in real rooms."""

import asyncio
import json
import os
import re
import select
import subprocess
from contextlib import contextmanager

import pytest

from felt.client import join
from felt.events import Settled
from felt_edge.certificate import fingerprint
from support import networks
from support.lossy import lossy_link
from support.needs import need, program
from support.rooms import FELT, running, until
from support.wire import Wire

KEY = "a-key-to-look-for"


class OpenSslWire(Wire):
    """The same player, with `openssl s_client` for its socket."""

    def __init__(self, process):
        self.process, self.seen, self.text = process, {}, ""

    def __del__(self):
        pass

    def send(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def _has_mail(self):
        return bool(select.select([self.process.stdout], [], [], 0)[0])

    def receive(self):
        while True:
            try:
                message, end = json.JSONDecoder().raw_decode(self.text)
                break
            except ValueError:  # s_client prints a long message in pieces
                if not select.select([self.process.stdout], [], [], 0.2)[0]:
                    return {}
                piece = os.read(self.process.stdout.fileno(), 1 << 16)
                assert piece, "s_client has ended"
                self.text += piece.decode()
        self.text = self.text[end:]
        self.seen |= {event["seq"]: event for event in message.get("events", ())}
        return message


def test_openssl_s_client_joins_and_plays_a_round(room):
    command = [program("openssl"), "s_client", "-dtls1_2", "-quiet", "-connect", f"127.0.0.1:{room.port}"]
    with running(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        wire = OpenSslWire(process)
        assert wire.join("by hand", rules="stacked")["op"] == "welcome"
        assert wire.ready()["op"] == "ok"
        assert wire.last("dealt")["hands"][0]["cards"] == ["As", "3s"]
        assert wire.move("surrender")["op"] == "ok"
        assert wire.last("settled")["chips"] == 995
        in_plain = Wire(room.port).ask({"op": "leave", "token": wire.place["token"], "id": 99})
        assert in_plain["code"] == "rejoin"


@contextmanager
def capture(port, path):
    """The room's traffic on loopback, up to a marker which shows that the capture has caught up."""
    need(os.geteuid() == 0, "root, for tcpdump")
    command = [program("tcpdump"), "-i", "lo", "--immediate-mode", "-s", 2048, "-Uw", "-", f"udp port {port}"]
    with path.open("wb") as file, running(command, stdout=file, stderr=subprocess.PIPE) as process:
        assert any("listening on" in line for line in process.stderr)
        yield
        Wire(port).send(b"-- the end --")
        until(lambda: b"-- the end --" in path.read_bytes())


async def play(name, port, rounds, at_turn=lambda: None, **options):
    events, tokens = [], set()
    async with join(
        name, key=KEY, rules="stacked", host="127.0.0.1", port=port, timeout=60, **options
    ) as player:
        async for event in player:
            events.append(event)
            tokens.add(player._session.connection._token)
            if sum(isinstance(event, Settled) and event.name == name for event in events) == rounds:
                break
            if player.can_ready:
                await player.ready(10)
            elif player.turn:
                await asyncio.to_thread(at_turn)
                await player.move("surrender")
    assert [event.seq for event in events] == list(range(events[0].seq, events[-1].seq + 1))
    return player, tokens


def secrets_in(path, tokens):
    sought = {"key": [KEY], "token": tokens, "card": ['"As","3s"']}
    return {
        kind for kind, texts in sought.items() if any(text.encode() in path.read_bytes() for text in texts)
    }


async def test_encrypted_play_survives_loss_and_an_edge_restart_and_a_capture_shows_nothing(room, tmp_path):
    turns = iter(range(99))
    with capture(room.port, tmp_path / "lo.pcap"), lossy_link(room.port, 0.2) as port:
        player, tokens = await play("hidden", port, 3, lambda: next(turns) == 1 and room.kill("edge"))
    assert (player.chips, len(tokens) > 1) == (985, True)
    assert player.fingerprint == fingerprint(room.data / "certificate.pem")
    assert secrets_in(tmp_path / "lo.pcap", tokens) == set()


async def test_the_same_capture_of_plain_play_shows_everything(room, tmp_path):
    with capture(room.port, tmp_path / "lo.pcap"):
        player, tokens = await play("exposed", room.port, 1, encrypt=False)
    assert player.fingerprint is None
    assert secrets_in(tmp_path / "lo.pcap", tokens) == {"key", "token", "card"}


@pytest.fixture
def lan():
    with networks.lan(2) as hosts:
        yield [[*host, *FELT] for host in hosts]


def test_a_player_refuses_a_room_that_is_not_the_pinned_one_until_told_to_forget(lan, tmp_path, monkeypatch):
    server, player = lan
    monkeypatch.setenv("FELT_KEYS", str(tmp_path))
    pins = tmp_path / "known_rooms"
    pins.write_text(f"10.77.0.1 {'0a' * 32}\n")

    def felt(*arguments):
        return subprocess.run([*player, *arguments], capture_output=True, text=True, input="")

    bot = ["bot", "--name", "ann", "--host", "10.77.0.1", "--pace", "0", "--rounds", "1"]
    up = [*server, "up", "--data", tmp_path / "room", "--bots", "0", "--web-port", "0"]
    with running(up, stdout=subprocess.PIPE) as room:
        assert "ready" in room.stdout.readline()
        refused, real = felt(*bot), fingerprint(tmp_path / "room" / "certificate.pem")
        assert (refused.returncode, real in refused.stderr) == (1, True)
        assert felt(*re.search(r"'felt (forget .*?)'", refused.stderr)[1].split()).returncode == 0
        assert felt(*bot).returncode == 0
    assert pins.read_text() == f"10.77.0.1:2121 {real}\n"
