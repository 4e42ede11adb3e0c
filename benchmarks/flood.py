"""Flood a room on loopback with junk and `discover`, while seated players go on with their rounds.

    python benchmarks/flood.py [--rate N] [--seconds N] [CASE ...]

Linux only, since it reads /proc and sends from many of loopback's addresses. The exit status is 1 if a player
lost their seat or finished no round, or if the edge's memory grew by a tenth after the flood's first third.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import socket
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random

from felt.client import Player, join
from felt.events import Settled
from felt.protocol.dtls import Channel, new_context
from felt_house import Room

ROOM = "127.0.0.2"  # a room trusts its own address, and the players come from 127.0.0.1
IP_PKTINFO = 8
PLAYERS = 8  # every other one in plain
THINK_SECONDS = 0.1
CASES = {
    "quiet": "no flood, for comparison",
    "forged": "from the players' own address, which is not trusted",
    "scattered": "from a new address each time",
    "trusted": "from a trusted address, so that no limit by address helps",
}


def forged_requests(word: str) -> tuple[list[dict[str, object]], list[dict[str, object]]]:
    """Commands with a token, and openings with a cookie, that the room never gave."""
    commands: list[dict[str, object]] = [
        {"op": "hit", "turn": 1},
        {"op": "say", "text": word * 8},
        {"op": "sit_in", "post": True},
        {"op": "set_blinds", "small_blind": 5, "big_blind": 10},
        {"op": "remove", "name": "x"},
        {"op": "call_off", "division": "equal"},
        {"op": "sync", "after": 0, "table": "tournament-1.2"},
    ]
    own = {"players": 9, "levels": [[n, 2 * n] for n in range(1, 20)], "payouts": [50, 30, 20]}
    openings: list[dict[str, object]] = [
        {"op": "join", "name": "x", "key": word},
        {"op": "join", "name": "x", "key": word, "rules": "tournament", "own": own, "private": True},
        {"op": "watch", "table": "solo-1", "ticket": word, "past": True},
        {"op": "account", "name": "x", "key": word},
        {"op": "winnings"},
        {"op": "tournaments", "follows": True},
        {"op": "standings", "tournament": "tournament-1"},
    ]
    return (
        [command | {"token": word, "id": 1} for command in commands],
        [opening | {"xid": word, "cookie": word} for opening in openings],
    )


def datagrams(chance: Random) -> list[bytes]:
    """Half are `discover`. The rest are random bytes, bad requests, ClientHellos and forged DTLS records."""
    made = []
    for _ in range(100):
        word, size = chance.randbytes(12).hex(), chance.randrange(30, 1150)
        made += [json.dumps({"op": "discover", "v": 1, "xid": word, "pad": "." * 400}).encode()] * 5
        made += [
            chance.randbytes(size),
            *(json.dumps(chance.choice(requests)).encode() for requests in forged_requests(word)),
            *Channel(new_context()).connect(),
            b"\x17\xfe\xfd\0\1" + chance.randbytes(6) + size.to_bytes(2) + chance.randbytes(size),
        ]
    chance.shuffle(made)
    return made


def flood(port: int, rate: int, seconds: float, scattered: bool) -> float:
    """Returns the datagrams sent in a second."""
    made, sent = datagrams(Random(0)), 0
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        began = time.monotonic()
        while (elapsed := time.monotonic() - began) < seconds:
            for _ in range(min(int(rate * elapsed) - sent, 1000)):
                source = (127 << 24) + 1 + scattered * (1 + sent % 10_000_000)
                origin = (socket.IPPROTO_IP, IP_PKTINFO, bytes(4) + source.to_bytes(4) + bytes(4))
                udp.sendmsg([made[sent % len(made)]], [origin], 0, (ROOM, port))
                sent += 1
            time.sleep(0.001)
    return sent / elapsed


class Gambler:
    def __init__(self, player: Player) -> None:
        self.rounds, self.waits = 0, list[float]()
        self.task = asyncio.create_task(self._play(player))

    async def _play(self, player: Player) -> None:
        async for event in player:
            self.rounds += isinstance(event, Settled)
            if player.can_ready or player.turn:
                await asyncio.sleep(THINK_SECONDS)
                began, turn = time.monotonic(), player.turn
                await (
                    player.move("stand" if "stand" in turn.actions else "decline") if turn else player.ready()
                )
                self.waits.append(time.monotonic() - began)


def usage(pid: int) -> tuple[float, float]:
    """Resident megabytes, and seconds of CPU."""
    stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks = int(stat[11]) + int(stat[12])
    return int(stat[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6, ticks / os.sysconf("SC_CLK_TCK")


async def measure(case: str, rate: int, seconds: int) -> bool:
    limits = {} if case == "trusted" else {"trusted": ""}
    room = Room(rules={"solo": {"seats": 1, "min_bet": 2}}, bind=ROOM, limits=limits)
    async with room, AsyncExitStack() as stack:
        where = {"rules": "solo", "key": "k", "host": ROOM, "port": room.port}
        visits = [join(f"p{n}", encrypt=n % 2 == 0, **where) for n in range(PLAYERS)]
        players = [await stack.enter_async_context(visit) for visit in visits]
        pool = stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))
        loop, edge = asyncio.get_running_loop(), room._children["edge"].pid
        await loop.run_in_executor(pool, flood, room.port, 0, 0.01, False)  # so that its process is ready
        gamblers, samples = [Gambler(player) for player in players], [usage(edge)]
        sending = loop.run_in_executor(
            pool, flood, room.port, rate * (case != "quiet"), seconds, case == "scattered"
        )
        for _ in range(seconds):
            await asyncio.sleep(1)
            samples.append(usage(edge))
        rounds, seated = min(g.rounds for g in gamblers), not any(g.task.done() for g in gamblers)
        for gambler in gamblers:
            gambler.task.cancel()
        sent = await sending
    waits = statistics.quantiles([1000 * wait for gambler in gamblers for wait in gambler.waits], n=100)
    memory = [megabytes for megabytes, _ in samples]
    early, peak = max(memory[: seconds // 3 + 1]), max(memory)
    print(
        f"{case:10}{sent:8.0f}{rounds:8}{waits[49]:9.1f}{waits[98]:9.1f}"
        f"{100 * (samples[-1][1] - samples[0][1]) / seconds:8.0f}{memory[0]:10.1f}{early:8.1f}{peak:8.1f}",
        flush=True,
    )
    return seated and rounds > 0 and peak < 1.1 * early


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="; ".join(f"{name}: {what}" for name, what in CASES.items()))
    parser.add_argument("--rate", type=int, default=20_000)
    parser.add_argument("--seconds", type=int, default=30)
    options = parser.parse_args()
    if strays := set(options.cases) - set(CASES):
        parser.error(f"there is no case {min(strays)}")
    print("case        sent/s  rounds   p50 ms   p99 ms   cpu %  MB first   third    peak")
    passed = [asyncio.run(measure(case, options.rate, options.seconds)) for case in options.cases or CASES]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
