"""Finding the server that holds a hash tag, and keeping connections to it."""

import ssl
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from felt.base import metrics
from felt.base.errors import printable
from felt.storage.redis import tls_errors
from felt.storage.redis.connection import Command, Connection, ReplyError, connect
from felt.storage.redis.location import Address, Location, Login
from felt.storage.store import StoreDownError

_CONNECT_SECONDS = 2
_ANONYMOUS = Login("default", None)


def tag_of(key: str) -> str:
    return key.partition("{")[2].partition("}")[0]


class Nodes:
    """A command is sent again only if a server has said that it did not run it."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._known = list(location.addresses)  # whichever answered last comes first
        self._homes: dict[str, Address] = {}  # by hash tag
        self._idle: defaultdict[Address, list[Connection]] = defaultdict(list)
        self._closed = False
        self.is_cluster: bool | None = None  # until a server has said
        self.version = ""

    async def ask(self, tag: str, commands: Sequence[Command]) -> list[Any]:
        """Only the first of the commands may write. A reply that is an error is returned, as a ReplyError."""
        try:
            address = self._homes.get(tag) or await self._find(tag)
            replies = await self._ask(address, commands)
            if type(replies[0]) is ReplyError and str(replies[0]).startswith("MOVED "):
                host, _, port = str(replies[0]).split()[2].rpartition(":")
                address = self._homes[tag] = (host or address[0], int(port))
                if address not in self._known:
                    self._known.append(address)
                replies = await self._ask(address, commands)
        except OSError:
            raise self.down("does not answer; start it, or check the URL") from None
        return replies

    def down(self, trouble: str) -> StoreDownError:
        """Any trouble may be a failover, so the next call finds its server anew."""
        metrics.BROKER_ERRORS.add()
        self._homes.clear()
        self._hang_up()
        return StoreDownError(printable(f"Redis at {self._location.place} {trouble.rstrip('.')}."))

    def close(self) -> None:
        self._closed = True
        self._hang_up()

    def _hang_up(self) -> None:
        for connections in self._idle.values():
            while connections:
                connections.pop().close()

    async def _ask(self, address: Address, commands: Sequence[Command]) -> list[Any]:
        connection = self._spare(address) or await self._open(address)
        replies = await connection.ask(commands)
        self._idle[address].append(connection)
        if self._closed:
            self._hang_up()
        return replies

    def _spare(self, address: Address) -> Connection | None:
        connections = self._idle[address]
        while connections:
            if (connection := connections.pop()).is_open:
                return connection
        return None

    async def _find(self, tag: str) -> Address:
        """On a Cluster any node will do, since it names the right one."""
        if self._homes:
            return self._homes.setdefault(tag, next(iter(self._homes.values())))
        failure: Exception = ConnectionError()
        for known in list(self._known):
            try:
                address = await self._ask_sentinel(known) if self._location.primary else known
                connection = await self._open(address)
            except OSError:
                continue
            except StoreDownError as error:  # which says more than another node's silence
                failure = error
            else:
                self._idle[address].append(connection)
                self._known.sort(key=known.__ne__)
                self._homes[tag] = address
                return address
        raise failure

    async def _ask_sentinel(self, address: Address) -> Address:
        connection, server = await self._greet(address, self._location.sentinel_login)
        question = ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._location.primary or "")
        with closing(connection):
            if server.get(b"mode") != b"sentinel":
                raise self.down("is no Sentinel; drop +sentinel from the URL, or give the Sentinels' ports")
            (reply,) = await connection.ask([question])
        if not isinstance(reply, list):
            raise self.down(
                f"refused: {reply}" if reply else "watches no primary of that name; check the URL"
            )
        return reply[0].decode(), int(reply[1])

    async def _open(self, address: Address) -> Connection:
        connection, server = await self._greet(address, self._location.login)
        try:
            if server.get(b"mode") == b"sentinel":
                raise self.down("is a Sentinel; write redis+sentinel://HOST:PORT/NAME")
            if self._location.primary and server.get(b"role") != b"master":
                raise self.down("has no primary just now")
            if self._location.database:
                (reply,) = await connection.ask([("SELECT", self._location.database)])
                if type(reply) is ReplyError:
                    raise self.down(f"refused: {reply}")
        except StoreDownError:
            connection.close()
            raise
        self.is_cluster = server.get(b"mode") == b"cluster"
        self.version = server.get(b"version", b"").decode() if server.get(b"server") == b"redis" else ""
        return connection

    async def _greet(self, address: Address, login: Login) -> tuple[Connection, dict[bytes, Any]]:
        try:
            connection = await connect(address, self._location.tls, _CONNECT_SECONDS)
        except ssl.SSLError as error:
            raise self.down(tls_errors.in_handshake(error)) from None
        try:
            reply = await _hello(connection, login)
        except OSError:
            if self._location.tls is None:
                raise
            raise self.down(tls_errors.after_handshake(connection.lost_by)) from None
        if isinstance(reply, list):
            return connection, dict(zip(reply[::2], reply[1::2], strict=False))
        connection.close()
        if str(reply).startswith(("WRONGPASS", "NOAUTH")):
            raise self.down(f"wants {'a' if login == _ANONYMOUS else 'another'} password; check the URL")
        if "unknown command" in str(reply):  # whose text repeats the password
            raise self.down("is too old; Felt needs 7.0 or later")
        raise self.down(f"refused: {reply}")


async def _hello(connection: Connection, login: Login) -> Any:
    user, password = login.user, login.password or ""
    if login.may_be_a_name and await _is_only_a_name(connection, password):
        user, password = password, ""
    command = ("HELLO", 2) if login == _ANONYMOUS else ("HELLO", 2, "AUTH", user, password)
    return (await connection.ask([command]))[0]


async def _is_only_a_name(connection: Connection, word: str) -> bool:
    """Whether it is not the server's password, and names a user that needs none.

    In that order, since a server logs the names that it refuses.
    """
    if await connection.ask([("AUTH", word)]) == [b"OK"]:
        return False
    return await connection.ask([("AUTH", word, "")]) == [b"OK"]
