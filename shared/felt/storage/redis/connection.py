"""redis-py's connections, set up never to repeat a command, and never to show a password."""

import asyncio
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import hiredis
from redis import RedisError, ResponseError
from redis.asyncio import Connection as TcpConnection
from redis.asyncio import SSLConnection, UnixDomainSocketConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from felt.storage.redis import tls_errors
from felt.storage.redis.location import Address, Login

TIMEOUT_SECONDS = 5
_CONNECT_SECONDS = 2
_ANONYMOUS = Login("default", None)

Connection = TcpConnection | UnixDomainSocketConnection
Argument = bytes | str | int
Command = tuple[Argument, ...]

# redis-py's `execute_command` and `pack_commands` end in this call too, but first go over each argument twice
# in Python. For a commit of 900 arguments that doubles the CPU: 1,200 µs against 590.
_pack = cast(Callable[[Command], bytes], hiredis.pack_command)


class UnfitServerError(Exception):
    """The server answers, but will not do. The message follows the words "Redis at PLACE"."""


async def connect(address: Address, tls: ssl.SSLContext | None) -> Connection:
    options: dict[str, Any] = {
        "protocol": 2,
        "retry": Retry(NoBackoff(), 0),
        "socket_connect_timeout": _CONNECT_SECONDS,
        "socket_timeout": None,  # it would use `wait_for`, which in Python 3.11 can swallow a cancel
        "driver_info": None,  # or it sends CLIENT SETINFO before we have logged in
    }
    host, port = address
    if not port:
        connection: Connection = UnixDomainSocketConnection(path=host, **options)
    elif tls:
        connection = secure = SSLConnection(host=host, port=port, **options)
        secure.ssl_context.context = tls  # its own would trust the system's authorities as well as the URL's
    else:
        connection = TcpConnection(host=host, port=port, **options)
    await connection.connect()  # type: ignore[no-untyped-call]
    return connection


async def is_usable(connection: Connection) -> bool:
    """Of an idle one, which the server may have closed meanwhile."""
    with suppress(RedisError):
        if not await connection.can_read():
            return True
    await connection.disconnect(nowait=True)
    return False


async def exchange(connection: Connection, *commands: Command) -> list[Any]:
    """A reply for each command, where a refusal is a RedisError. Raises if they do not all come."""
    replies: list[Any] = []
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await connection.send_packed_command(b"".join(map(_pack, commands)))
            for _ in commands:
                try:
                    replies.append(await connection.read_response(disconnect_on_error=False))
                except RedisError as error:
                    # redis-py counts some refusals, such as WRONGPASS, as connection errors.
                    if not (isinstance(error, ResponseError) or error.status_code):
                        raise
                    replies.append(error)
    except BaseException:
        await connection.disconnect(nowait=True)  # or the next caller would get these replies
        raise
    return replies


def refused(reply: RedisError) -> str:
    """In the server's own words. redis-py takes the code off those that it knows."""
    code = "" if reply.status_code in (None, "ERR") else f"{reply.status_code} "
    advice = " (is the URL's user the right one for this?)" if reply.status_code == "NOPERM" else ""
    return f"refused: {code}{str(reply).removeprefix(code)}{advice}"


async def log_in(connection: Connection, login: Login) -> dict[bytes, Any]:
    """Returns what the server says of itself."""
    user, password = login.user, login.password or ""
    try:
        if login.may_be_a_name and await _is_only_a_name(connection, password):
            user, password = password, ""
        credentials = () if login == _ANONYMOUS else ("AUTH", user, password)
        (reply,) = await exchange(connection, ("HELLO", 2, *credentials))
    except (RedisError, TimeoutError) as error:
        if isinstance(connection, SSLConnection):
            raise UnfitServerError(tls_errors.after_handshake(error.__cause__)) from None
        raise
    if isinstance(reply, list):
        return dict(zip(reply[::2], reply[1::2], strict=False))
    if not isinstance(reply, RedisError) or "unknown command" in str(reply):  # which repeats the password
        raise UnfitServerError("is too old; Felt needs 7.0 or later")
    if reply.status_code in ("WRONGPASS", "NOAUTH"):
        raise UnfitServerError(f"wants {'another' if credentials else 'a'} password; check the URL")
    raise UnfitServerError(refused(reply))


async def _is_only_a_name(connection: Connection, word: str) -> bool:
    """Whether it is not the server's password, and names a user that needs none.

    In that order, since a server logs the names that it refuses.
    """
    if await exchange(connection, ("AUTH", word)) == [b"OK"]:
        return False
    return await exchange(connection, ("AUTH", word, "")) == [b"OK"]
