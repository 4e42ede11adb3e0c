"""The embedded broker's socket, and its users.

fakeredis's own TCP handler polls, drops large replies and asks for no password, so this one stands in for it.
"""

import hmac
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from typing import Any

import hiredis
from fakeredis._clients._tcp_server import encode_reply
from fakeredis._helpers import SimpleError
from fakeredis._socket._resp import extract_command

from felt.storage.embedded.engine import KEY_READS, KEYLESS, Client, Engine
from felt.storage.redis.users import GROUPS, KEEPING_GROUPS, OWNER, READABLE, READER, SERVICES, Grant

_READING = Grant(KEY_READS | KEYLESS, *READABLE)
_GRANTS = {**SERVICES, READER: [_READING], GROUPS: [_READING, KEEPING_GROUPS]}
_MAX_BYTES_BEFORE_AUTH = 4096


class EmbeddedServer(ThreadingTCPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share the port
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port: int, engine: Engine, passwords: Mapping[str, str]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.engine, self.passwords = engine, passwords


class _Handler(BaseRequestHandler):
    server: EmbeddedServer

    def setup(self) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._client = _Guest(self.server.engine)
        self._client.has_hung_up = self._has_hung_up

    def _has_hung_up(self) -> bool:
        self.request.setblocking(False)
        try:
            return not self.request.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        finally:
            self.request.setblocking(True)

    def finish(self) -> None:
        self._client.close()

    def handle(self) -> None:
        reader, received = hiredis.Reader(), 0
        with suppress(OSError, hiredis.ProtocolError):
            while (self._client.user or received < _MAX_BYTES_BEFORE_AUTH) and (
                data := self.request.recv(1 << 16)
            ):
                received += len(data)
                reader.feed(data)
                replies = []
                while (fields := reader.gets()) is not False:
                    if not (isinstance(fields, list) and fields and all(type(f) is bytes for f in fields)):
                        return
                    reply = self._answer(fields)
                    # Only OK and PONG are status replies; a stored value must go out as a bulk string.
                    replies.append(encode_reply(reply, self._client.protocol, reply not in (b"OK", b"PONG")))
                self.request.sendall(b"".join(replies))

    def _answer(self, fields: list[bytes]) -> object:
        name, arguments = extract_command(fields)
        if name == "auth" and len(arguments) in (1, 2):
            return self._log_in(arguments[0] if len(arguments) == 2 else OWNER.encode(), arguments[-1])
        if name == "hello" and len(arguments) >= 4 and arguments[1].upper() == b"AUTH":
            if isinstance(refusal := self._log_in(*arguments[2:4]), SimpleError):
                return refusal
            fields = fields[:2]
        if self._client.user is None:
            return SimpleError("NOAUTH Authentication required.")
        return self._client.execute(fields)

    def _log_in(self, user: bytes, password: bytes) -> object:
        name = user.decode(errors="replace")
        right = self.server.passwords.get(name)
        if right is not None and hmac.compare_digest(right.encode(), password):
            self._client.user = name
            return b"OK"
        return SimpleError("WRONGPASS invalid username-password pair or user is disabled.")


class _Guest(Client):
    """A client whose every command is checked against its user's grants, those of its scripts too."""

    user: str | None = None

    def _run_command(self, func: Any, sig: Any, args: list[Any], from_script: bool) -> Any:
        if self.user != OWNER and sig.name != "hello":
            keys = _keys(sig.name, args)
            if not any(grant.allows(sig.name, keys) for grant in _GRANTS.get(self.user or "", ())):
                return SimpleError(f"NOPERM The user {self.user} may not run '{sig.name}' on these keys.")
        return super()._run_command(func, sig, args, from_script)


def _keys(name: str, arguments: list[bytes]) -> list[bytes]:
    """A script's are checked as it uses them."""
    if name in KEYLESS or name in ("eval", "evalsha"):
        return []
    if name in ("xread", "xreadgroup"):
        arguments = arguments[3:] if name == "xreadgroup" else arguments  # a group may be named STREAMS
        words = [argument.upper() for argument in arguments]
        streams = arguments[words.index(b"STREAMS") + 1 :] if b"STREAMS" in words else arguments
        return streams[: len(streams) // 2]
    return arguments if name in ("exists", "del", "rename") else arguments[:1]
