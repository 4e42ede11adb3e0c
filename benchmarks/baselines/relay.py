#!/usr/bin/env python3
"""The speed ceiling of this architecture: a datagram takes a move's path, with no game and no bank.

    PYTHONPATH=tests python benchmarks/baselines/relay.py [PLAYERS [SECONDS]]

client → UDP → edge → Redis → dealer → Redis → edge → UDP → client, batched, every write fsynced.
Needs redis-server on the PATH, and redis, hiredis and uvloop. Prints one line of JSON.
"""

import asyncio
import json
import multiprocessing
import socket
import subprocess
import sys
import tempfile
import time

import redis.asyncio
import uvloop

from support.ports import reserved_port

SUBMIT = "for i = 1, #ARGV do redis.call('XADD', 'commands', '*', 'data', ARGV[i]) end"
COMMIT = """for i = 1, #ARGV, 2 do
  redis.call('XADD', ARGV[i], '*', 'type', 'hit', 'data', ARGV[i + 1])
  redis.call('XADD', 'feed', '*', 'data', ARGV[i + 1])
end"""


def udp_socket():
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
    udp.bind(("127.0.0.1", 0))
    return udp


async def batches(broker, stream):
    cursor = "0"
    while True:
        for _, entries in await broker.xread({stream: cursor}, count=1000, block=1000):
            cursor = entries[-1][0]
            yield [json.loads(fields[b"data"]) for _, fields in entries]


async def edge(broker, udp):
    waiting, arrived, submit = [], asyncio.Event(), broker.register_script(SUBMIT)

    def drain():
        try:
            while True:
                data, address = udp.recvfrom(2048)
                waiting.append(json.dumps({**json.loads(data), "port": address[1]}))
        except BlockingIOError:
            arrived.set()

    async def inward():
        while await arrived.wait():
            arrived.clear()
            batch, waiting[:] = waiting[:], []
            await submit(args=batch)

    async def outward():
        async for batch in batches(broker, "feed"):
            for message in batch:
                udp.sendto(json.dumps(message).encode(), ("127.0.0.1", message["port"]))

    udp.setblocking(False)
    asyncio.get_running_loop().add_reader(udp, drain)
    await asyncio.gather(inward(), outward())


async def dealer(broker, _):
    commit = broker.register_script(COMMIT)
    async for batch in batches(broker, "commands"):
        await commit(args=[part for m in batch for part in (f"table:{m['player']}", json.dumps(m))])


def serve(role, port, udp):
    uvloop.run(role(redis.asyncio.Redis(host="127.0.0.1", port=port), udp))


def load(address, players, seconds):
    udp, waits = udp_socket(), []
    udp.settimeout(5)

    def send(player):
        move = {"op": "hit", "token": "x" * 22, "player": player, "sent": time.monotonic()}
        udp.sendto(json.dumps(move).encode(), address)

    for player in range(players):
        send(player)
    timed_from = time.monotonic() + 1
    while (now := time.monotonic()) < timed_from + seconds:
        message = json.loads(udp.recv(2048))
        if now > timed_from:
            waits.append(time.monotonic() - message["sent"])
        send(message["player"])
    waits.sort()
    return {
        "moves_per_s": round(len(waits) / seconds),
        "p50_ms": round(waits[len(waits) // 2] * 1000, 2),
        "p99_ms": round(waits[len(waits) * 99 // 100] * 1000, 2),
    }


def main(players=200, seconds=5):
    port = reserved_port()
    with tempfile.TemporaryDirectory() as folder:
        broker = subprocess.Popen(
            [
                "redis-server",
                "--bind",
                "127.0.0.1",
                "--port",
                str(port),
                "--dir",
                folder,
                "--save",
                "",
                "--appendonly",
                "yes",
                "--appendfsync",
                "always",
            ],
            stdout=subprocess.DEVNULL,
        )
        time.sleep(0.7)
        udp, fork = udp_socket(), multiprocessing.get_context("fork")
        services = [fork.Process(target=serve, args=(role, port, udp)) for role in (edge, dealer)]
        try:
            for service in services:
                service.start()
            print(json.dumps(load(udp.getsockname(), players, seconds)))
        finally:
            for process in (*services, broker):
                process.kill()
            broker.wait()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
