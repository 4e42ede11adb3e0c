"""The embedded broker's socket, and its two users.

fakeredis's own TCP handler polls, drops large replies and asks for no password, so this one stands in for it.
"""

import hmac
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from socketserver import BaseRequestHandler, ThreadingTCPServer

import hiredis
from fakeredis._clients._tcp_server import encode_reply
from fakeredis._helpers import SimpleError
from fakeredis._socket._resp import extract_command

from felt.streams.embedded.engine import KEY_READS, KEYLESS, Client, Engine
from felt.streams.keys import READABLE

OWNER, READER = "default", "reader"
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
        self._client = Client(self.server.engine)
        self._user: str | None = None

    def finish(self) -> None:
        self._client.close()

    def handle(self) -> None:
        reader, received = hiredis.Reader(), 0
        with suppress(OSError, hiredis.ProtocolError):
            while (self._user or received < _MAX_BYTES_BEFORE_AUTH) and (data := self.request.recv(1 << 16)):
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
        if self._user is None:
            return SimpleError("NOAUTH Authentication required.")
        if self._user == READER and not _may_read(name, arguments):
            return SimpleError("NOPERM This user may only read, and not the vault.")
        return self._client.execute(fields)

    def _log_in(self, user: bytes, password: bytes) -> object:
        name = user.decode(errors="replace")
        if name in self.server.passwords and hmac.compare_digest(
            self.server.passwords[name].encode(), password
        ):
            self._user = name
            return b"OK"
        return SimpleError("WRONGPASS invalid username-password pair or user is disabled.")


def _may_read(name: str, arguments: list[bytes]) -> bool:
    if name not in KEY_READS:
        return name in KEYLESS
    keys = arguments if name == "exists" else arguments[:1]
    if name == "xread":
        words = [argument.upper() for argument in arguments]
        streams = arguments[words.index(b"STREAMS") + 1 :] if b"STREAMS" in words else arguments
        keys = streams[: len(streams) // 2]
    return all(any(fnmatchcase(key.decode(errors="replace"), glob) for glob in READABLE) for key in keys)
