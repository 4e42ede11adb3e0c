"""The page's TCP socket. It is opened apart from the server, so that a busy port is known at once."""

import errno
import socket

from felt.base.errors import FeltError


def listen(bind: str, port: int, *, or_any: bool = False) -> socket.socket:
    try:
        return socket.create_server((bind, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE and or_any:
            return listen(bind, 0)
        why = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened on {bind}"
        raise FeltError(
            f"TCP port {port} {why}; choose another with --web-port, or 0 for no web page."
        ) from None
