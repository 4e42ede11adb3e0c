"""Lines come in on a PULL socket and go out on a PUB socket, for one duel at a time."""

import asyncio

import structlog
import zmq
import zmq.asyncio

from felt.base.errors import BadInputError, FeltError
from felt.base.limits import MAX_DATAGRAM_BYTES
from felt.client import FoundRoom
from felt.client.udp_socket import open_udp_socket
from felt.protocol.cookies import Address
from felt.protocol.text import is_hint, lines_in, read_line
from felt_bridge.pair import Pair

_MAX_UNPUBLISHED = 100

log = structlog.get_logger()


async def serve_bridge(
    room: FoundRoom, code: str | None, bind: str, pull_port: int, pub_port: int, gap_seconds: float
) -> None:
    unpublished: asyncio.Queue[bytes] = asyncio.Queue(_MAX_UNPUBLISHED)
    edge = (room.host, room.port)

    def from_edge(data: bytes, sender: Address) -> None:
        for line in data.splitlines() if sender == edge else ():
            if is_hint(line):  # the clients count what is published, so this is not
                log.info("the edge says", line=line.decode(errors="replace"))
            elif not unpublished.full():
                unpublished.put_nowait(line)
            pair.heard(line)

    with (
        zmq.asyncio.Context() as context,
        _bound(context, zmq.PULL, bind, pull_port) as pull,
        _bound(context, zmq.PUB, bind, pub_port) as pub,
    ):
        async with open_udp_socket(from_edge) as send, asyncio.TaskGroup() as group:
            pair = Pair(lambda line: send(line.encode(), edge), asyncio.get_running_loop().time, code)
            ports = {"pull": f"{bind}:{pull_port}", "pub": f"{bind}:{pub_port}"}
            log.info("bridging", **ports, edge=f"{room.host}:{room.port}")
            group.create_task(_publish(unpublished, pub, gap_seconds))
            group.create_task(_pull(pull, pair))


def _bound(context: zmq.asyncio.Context, kind: int, bind: str, port: int) -> zmq.asyncio.Socket:
    socket = context.socket(kind)
    socket.linger, socket.maxmsgsize = 0, MAX_DATAGRAM_BYTES
    try:
        socket.bind(f"tcp://{bind}:{port}")
    except zmq.ZMQError as error:
        socket.close()
        raise FeltError(
            f"The bridge cannot listen on {bind}, TCP port {port}: {zmq.strerror(error.errno or 0).lower()}."
        ) from None
    return socket


async def _publish(lines: asyncio.Queue[bytes], pub: zmq.asyncio.Socket, gap_seconds: float) -> None:
    while True:
        line = await lines.get()
        # A client subscribes to each prefix only after the message before it, or after sending its own.
        await asyncio.sleep(gap_seconds)
        await pub.send(line)


async def _pull(pull: zmq.asyncio.Socket, pair: Pair) -> None:
    while True:
        for text in lines_in(await pull.recv()):
            try:
                if line := read_line(text):
                    pair.carry(line.verb, line.name)
            except BadInputError as hint:
                log.warning("a line was not understood", hint=str(hint))
