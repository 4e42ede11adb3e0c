"""A lean load generator: players on loopback, each with a socket and an address of their own.

    python benchmarks/load.py --port N [--rules NAME] [--players N] [--seconds S] [--every S] [--dtls]

It prints a line when the timing starts, and then one line of JSON. A move is a `ready` or the answer to a
turn, and its wait lasts until the `ok`. Players also reveal their seeds and buy chips, which are not counted.
Linux only.
"""

import argparse
import hashlib
import json
import random
import resource
import select
import socket
import time
from collections import deque
from contextlib import suppress
from typing import Any

import msgspec
from OpenSSL import SSL

WARM_UP_SECONDS = 2
RESEND_SECONDS = 1
PATIENCE_SECONDS = 20
JOINING_AT_ONCE = 100


class Event(msgspec.Struct, gc=False):
    seq: int
    type: str
    round: int
    seat: int = -1
    chips: int = 0
    total: int = 0
    actions: tuple[str, ...] = ()
    root: str = ""
    promises: dict[int, str] | None = None


class Reply(msgspec.Struct, gc=False):
    op: str
    id: int = 0
    head: int = 0
    events: tuple[Event, ...] = ()
    code: str = ""
    message: str = ""
    cookie: str = ""
    token: str = ""
    seat: int = 0
    after: int = 0


read_reply = msgspec.json.Decoder(Reply).decode


class Player:
    def __init__(self, number: int, options: argparse.Namespace, tls: SSL.Context | None) -> None:
        self.name, self.rules, self.is_paced = f"p{number}", options.rules, bool(options.every)
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind((f"127.1.{number // 250}.{number % 250 + 1}", 0))
        self.socket.connect(("127.0.0.1", options.port))
        self.line: Any = self.socket
        if tls:
            self.line = SSL.Connection(tls, self.socket)
            self.line.set_connect_state()
            self.line.do_handshake()
        self.token, self.seat, self.seq, self.head, self.id, self.chips = b"", 0, 0, 0, 0, 0
        self.seed, self.root = random.randbytes(32), ""
        self.move = b""  # the next one, once it may be made
        self.may_move = not self.is_paced
        self.asked, self.asked_at, self.sent_at, self.is_move = b"", 0.0, 0.0, False

    def ask(self, data: bytes, *, is_move: bool = False) -> None:
        self.asked, self.is_move = data, is_move
        self.asked_at = self.sent_at = time.perf_counter()
        self.line.send(data)

    def arrive(self) -> None:
        self.ask(json.dumps({"op": "discover", "v": 1, "xid": "d", "pad": "." * 400}).encode())

    def sync(self) -> None:
        self.line.send(b'{"op":"sync","token":"%s","after":%d}' % (self.token, self.seq))

    def receive(self, waits: list[float]) -> None:
        reply = read_reply(self.line.recv(2048))
        if reply.id and reply.id == self.id and self.asked and reply.code != "busy":
            if self.is_move and reply.op == "ok":
                waits.append(time.perf_counter() - self.asked_at)
            self.asked = b""
        if reply.op in ("ok", "events"):
            self._follow(reply)
        elif reply.op == "offer" and not self.token:
            join = {"op": "join", "v": 1, "xid": "j", "cookie": reply.cookie, "rules": self.rules}
            own = {"name": self.name, "key": "k", "promise": hashlib.sha256(self.seed).hexdigest()}
            self.ask(json.dumps(join | own).encode())
        elif reply.op == "welcome" and not self.token:
            self.token, self.seat, self.seq, self.asked = reply.token.encode(), reply.seat, reply.after, b""
            self.sync()
        elif reply.op == "error" and reply.code not in ("busy", "not_now", "stale"):
            raise SystemExit(f"{self.name} was refused: {reply.message}")
        self.act()

    def _follow(self, reply: Reply) -> None:
        for event in reply.events:
            if event.seq != self.seq + 1:
                continue
            self.seq, kind = event.seq, event.type
            if kind == "round_opened":
                self.move = b'"op":"ready","round":%d,"bet":10' % event.round
            elif kind == "dealt":
                self.move = b""
            elif kind == "shuffled" and self.seat in (event.promises or ()):
                self.root = event.root
            elif event.seat != self.seat:
                continue
            elif kind == "turn":
                self.move = b'"op":"%s","turn":%d' % (_choice(event), event.seq)
            elif kind in ("joined", "settled", "bought"):
                self.chips = event.chips
        self.head = max(self.head, reply.head)
        # A push that does not fit a datagram comes in several, so only a hole or a short answer is a gap.
        if reply.events and (reply.events[0].seq > self.seq or not self.chips) and self.seq < self.head:
            self.sync()

    def act(self) -> None:
        if self.asked or self.seq < self.head or not self.head:
            return
        if self.root:
            seed, self.seed = self.seed, random.randbytes(32)
            fields = (self.root, seed.hex(), hashlib.sha256(self.seed).hexdigest())
            self._command('"op":"seed","root":"{}","seed":"{}","promise":"{}"'.format(*fields).encode())
            self.root = ""
        elif self.chips < 10 and self.move.startswith(b'"op":"ready"'):
            self._command(b'"op":"buy"')
        elif self.move and self.may_move:
            self._command(self.move, is_move=True)
            self.move, self.may_move = b"", not self.is_paced

    def _command(self, fields: bytes, *, is_move: bool = False) -> None:
        self.id += 1
        self.ask(b'{%s,"token":"%s","id":%d}' % (fields, self.token, self.id), is_move=is_move)

    def repair(self, now: float) -> None:
        if now > self.sent_at + RESEND_SECONDS and (self.asked or self.seq < self.head or not self.head):
            self.sent_at = now
            if self.asked:
                self.line.send(self.asked)
            elif self.token:
                self.sync()


def _choice(turn: Event) -> bytes:
    for action in ("decline", "check", "call"):
        if action in turn.actions:
            return action.encode()
    return b"hit" if turn.total < 17 else b"stand"


class Crowd:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options, self._poll = options, select.epoll()
        self._players: dict[int, Player] = {}
        self._rota: deque[Player] = deque()  # for repairs, a few at a time
        self._pacing: deque[tuple[float, Player]] = deque()
        self._repaired_at = 0.0

    def seat(self) -> None:
        tls, joining = SSL.Context(SSL.DTLS_CLIENT_METHOD) if self._options.dtls else None, list[Player]()
        while len(self._players) < self._options.players or joining:
            if joining and time.perf_counter() > joining[0].asked_at + PATIENCE_SECONDS:
                raise SystemExit(f"{joining[0].name} gets no seat.")
            while len(joining) < JOINING_AT_ONCE and len(self._players) < self._options.players:
                joining.append(player := Player(len(self._players), self._options, tls))
                self._players[player.socket.fileno()] = player
                self._rota.append(player)
                self._poll.register(player.socket, select.EPOLLIN)
                player.arrive()
            self._turn([])
            joining = [player for player in joining if not player.head]
        if every := self._options.every:
            now, step = time.perf_counter(), every / len(self._rota)
            self._pacing.extend((now + n * step, player) for n, player in enumerate(self._rota))

    def play(self, seconds: float) -> list[float]:
        waits, end = list[float](), time.perf_counter() + seconds
        while time.perf_counter() < end:
            self._turn(waits)
        return waits

    def _turn(self, waits: list[float]) -> None:
        for descriptor, _ in self._poll.poll(0.002):
            with suppress(SSL.WantReadError):
                self._players[descriptor].receive(waits)
        now = time.perf_counter()
        while self._pacing and self._pacing[0][0] <= now:
            due, player = self._pacing.popleft()
            self._pacing.append((due + self._options.every, player))
            player.may_move = True
            player.act()
        if now > self._repaired_at + 0.01:
            self._repaired_at = now
            for _ in range(len(self._rota) // 100 + 1):
                self._rota[0].repair(now)
                self._rota.rotate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--rules", default="vegas")
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--every", type=float, default=0, help="seconds between a player's moves")
    parser.add_argument("--dtls", action="store_true")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    crowd = Crowd(options)
    crowd.seat()
    crowd.play(max(WARM_UP_SECONDS, 3 * options.every))
    print("timing", flush=True)
    waits = sorted(crowd.play(options.seconds))
    p50, p99 = (1000 * waits[len(waits) * share // 100] for share in (50, 99))
    print(json.dumps({"moves_per_s": len(waits) / options.seconds, "p50_ms": p50, "p99_ms": p99}), flush=True)


if __name__ == "__main__":
    main()
