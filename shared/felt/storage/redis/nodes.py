"""Finding the server that holds a hash tag.

redis-py's `RedisCluster` needs CLUSTER SLOTS and COMMAND, which the services' users may not run. Its
`Sentinel` never asks the primary whether it still is one, and reports a wrong password as no primary.
"""

import ssl
from typing import Any

from redis.exceptions import MovedError, RedisError

from felt.base import metrics
from felt.base.errors import printable
from felt.storage.redis import tls_errors
from felt.storage.redis.connection import (
    Command,
    Connection,
    UnfitServerError,
    connect,
    exchange,
    is_usable,
    log_in,
    refused,
)
from felt.storage.redis.location import Address, Location
from felt.storage.store import StoreDownError

_TROUBLE = (UnfitServerError, RedisError, OSError)


def tag_of(key: str) -> str:
    return key.partition("{")[2].partition("}")[0]


class Nodes:
    """A command is sent again only if a server has said that it did not run it."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._known = list(location.addresses)  # whichever answered last comes first
        self._homes: dict[str, Address] = {}  # by hash tag
        self._idle: dict[Address, list[Connection]] = {}
        self.is_cluster: bool | None = None  # until a server has said
        self.version = ""

    async def ask(self, tag: str, *commands: Command) -> list[Any]:
        """Only the first of the commands may write. A refusal is returned, as a RedisError."""
        try:
            address = self._homes.get(tag) or await self._find(tag)
            replies = await self._ask(address, *commands)
            if isinstance(moved := replies[0], MovedError):
                address = self._homes[tag] = (moved.host or address[0], moved.port)
                if address not in self._known:
                    self._known.append(address)
                replies = await self._ask(address, *commands)
        except _TROUBLE as error:
            raise await self.down(_explain(error) or "does not answer; start it, or check the URL") from None
        return replies

    async def down(self, trouble: str) -> StoreDownError:
        """Any trouble may be a failover, so the next call finds its server anew."""
        metrics.BROKER_ERRORS.add()
        await self.disconnect()
        return StoreDownError(printable(f"Redis at {self._location.place} {trouble.rstrip('.')}."))

    async def disconnect(self) -> None:
        """A call that is under way keeps its connection until it ends."""
        idle, self._idle, self._homes = self._idle, {}, {}
        for connections in idle.values():
            while connections:
                await connections.pop().disconnect(nowait=True)

    async def _ask(self, address: Address, *commands: Command) -> list[Any]:
        """With redis-py's ConnectionPool a small call takes half as much CPU again: 74 µs against 50."""
        idle = self._idle.setdefault(address, [])
        while idle:
            if await is_usable(connection := idle.pop()):
                break
        else:
            connection = await self._open(address)
        replies = await exchange(connection, *commands)
        if self._idle.get(address) is idle:
            idle.append(connection)
        else:
            await connection.disconnect(nowait=True)
        return replies

    async def _find(self, tag: str) -> Address:
        """On a Cluster any node will do, since it names the right one."""
        if self._homes:
            return self._homes.setdefault(tag, next(iter(self._homes.values())))
        failure: Exception = ConnectionError()
        for known in list(self._known):
            try:
                address = await self._ask_sentinel(known) if self._location.primary else known
                await self._ask(address, ("PING",))
            except _TROUBLE as error:
                if _explain(error):  # which says more than another node's silence
                    failure = error
            else:
                self._known.sort(key=known.__ne__)
                self._homes[tag] = address
                return address
        raise failure

    async def _ask_sentinel(self, address: Address) -> Address:
        connection = await connect(address, self._location.tls)
        try:
            if (await log_in(connection, self._location.sentinel_login)).get(b"mode") != b"sentinel":
                raise UnfitServerError(
                    "is no Sentinel; drop +sentinel from the URL, or give the Sentinels' ports"
                )
            question = ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._location.primary or "")
            (reply,) = await exchange(connection, question)
        finally:
            await connection.disconnect(nowait=True)
        if not isinstance(reply, list):
            raise UnfitServerError(
                refused(reply) if reply else "watches no primary of that name; check the URL"
            )
        return reply[0].decode(), int(reply[1])

    async def _open(self, address: Address) -> Connection:
        connection = await connect(address, self._location.tls)
        try:
            await self._greet(connection)
        except UnfitServerError:
            await connection.disconnect(nowait=True)
            raise
        return connection

    async def _greet(self, connection: Connection) -> None:
        server = await log_in(connection, self._location.login)
        if server.get(b"mode") == b"sentinel":
            raise UnfitServerError("is a Sentinel; write redis+sentinel://HOST:PORT/NAME")
        if self._location.primary and server.get(b"role") != b"master":
            raise UnfitServerError("has no primary just now")
        if self._location.database:
            (reply,) = await exchange(connection, ("SELECT", self._location.database))
            if isinstance(reply, RedisError):
                raise UnfitServerError(refused(reply))
        self.is_cluster = server.get(b"mode") == b"cluster"
        self.version = server.get(b"version", b"").decode() if server.get(b"server") == b"redis" else ""


def _explain(error: Exception) -> str | None:
    """None if all that is known is that the server did not answer."""
    if isinstance(error, UnfitServerError):
        return str(error)
    return tls_errors.in_handshake(error.__cause__) if isinstance(error.__cause__, ssl.SSLError) else None
