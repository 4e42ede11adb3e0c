"""ZeroMQ clients that behave as the existing one does: they subscribe late, and count messages."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import zmq

from felt.protocol.text import Verb
from felt_bridge.pair import Pair
from support.ports import reserved_port
from support.rooms import FELT, Up, running, until


class Client:
    def __init__(self, context, name, ports):
        self.name, self.prefix = name, None
        self.push, self.sub = context.socket(zmq.PUSH), context.socket(zmq.SUB)
        self.sub.rcvtimeo = 30_000
        self.push.connect(f"tcp://127.0.0.1:{ports[0]}")
        self.sub.connect(f"tcp://127.0.0.1:{ports[1]}")
        self.moves = 0

    def expect(self, prefix):
        prefix = f"BlackJack>{prefix}>"
        if prefix != self.prefix:
            self.sub.subscribe(prefix)
            if self.prefix:
                self.sub.unsubscribe(self.prefix)
            self.prefix = prefix
        return self.sub.recv_string().removeprefix(prefix)

    def play_round(self):
        self.push.send_string(f"BlackJack>join?>{self.name}>")
        self.expect("join!")
        self.expect("game!")
        text = self.expect(f"game!>{self.name}")
        while not text.startswith("!"):
            move = "hit" if int(re.search(r"\((?:soft )?(\d+)\)", text)[1]) < 17 else "stand"
            self.push.send_string(f"BlackJack>game?>{self.name}>{move}>")
            text, self.moves = self.expect(f"game!>{self.name}"), self.moves + 1
            if move == "stand":
                break
        return self.expect("winner!")


@contextmanager
def bridged(tmp_path, *flags, lock=()):
    ports, log = (reserved_port(), reserved_port()), tmp_path / "bridge.log"
    with Up(tmp_path, "embedded", *lock) as room, log.open("w") as file:
        command = [
            *FELT,
            "serve",
            "zmq",
            *room.address,
            *lock,
            "--pull-port",
            ports[0],
            "--pub-port",
            ports[1],
            *flags,
        ]
        with running(command, stderr=file):
            until(lambda: "bridging" in log.read_text())
            context = zmq.Context()
            try:
                yield room, ports, lambda name: Client(context, name, ports)
            finally:
                context.destroy(linger=0)


def play(pool, *clients):
    one, other = pool.map(Client.play_round, clients)
    assert one == other
    return one


@pytest.mark.timeout(400)
def test_counting_clients_finish_twenty_rounds_of_every_kind_and_one_quits(tmp_path):
    with (
        bridged(tmp_path, "--gap", 0.2, lock=("--code", "word")) as (room, _, client),
        ThreadPoolExecutor() as pool,
    ):
        ann, bob, cy, tap = map(client, ("ann", "bob", "cy", "tap"))
        tap.sub.subscribe("")
        results = []
        kinds = [r"[:t] \w\w \w\w \(21\)", r"\((2[2-9]|30)\)", "a draw"]
        while len(results) < 20 or not all(re.search(kind, " ".join(results)) for kind in kinds):
            results.append(play(pool, ann, bob))
        assert "bob" not in play(pool, cy, ann)
        rounds = len(results) + 1
        published = [tap.sub.recv() for _ in range(5 * rounds + ann.moves + bob.moves + cy.moves)]
        assert not tap.sub.poll(300)
        assert all(len(line) < 256 and b"\n" not in line for line in published)
        assert room.audit()["rounds"] == rounds


def test_by_default_it_leaves_a_second_between_messages_and_listens_only_on_loopback(tmp_path):
    with bridged(tmp_path) as (_, ports, client):
        tap = client("tap")
        tap.sub.subscribe("")
        sent = time.monotonic()
        for name in ("ann", "bob"):
            tap.push.send_string(f"BlackJack>join?>{name}>")
        arrivals = [tap.sub.recv() and time.monotonic() - sent for _ in range(3)]
        assert all(seconds >= number for number, seconds in enumerate(arrivals, 1))
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", ports[0]))


def test_a_third_player_waits_and_takes_the_place_of_one_who_vanishes():
    sent = []
    pair = Pair(sent.append, lambda: 0)
    for name in ("ann", "bob"):
        pair.carry(Verb.JOIN, name)
    pair.heard(b"BlackJack>join!>All players are here.>")
    pair.carry(Verb.JOIN, "cy")
    assert len(sent) == 2
    pair.heard(b"BlackJack>winner!>bob ran out of time.>")
    pair.heard(b"BlackJack>help!>bob has left the table.>")
    assert sent[2:] == ["BlackJack>join?>cy>"]
