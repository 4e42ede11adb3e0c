"""A UDP proxy on loopback, behind which the room seems to reveal another secret than it committed to."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def lying_room(port):
    """Gives the port to use, in plain, in place of the room's."""
    upstreams, stop = {}, threading.Event()

    def carry_back(upstream, client):
        with upstream:
            while not stop.is_set():
                with suppress(OSError):
                    data = re.sub(rb'"secret":"\w{16}', b'"secret":"' + b"0" * 16, upstream.recv(2048))
                    server.socket.sendto(data, client)

    def carry(request, client, _):
        if client not in upstreams:
            upstreams[client] = socket.socket(type=socket.SOCK_DGRAM)
            upstreams[client].settimeout(0.1)
            upstreams[client].connect(("127.0.0.1", port))
            threading.Thread(target=carry_back, args=(upstreams[client], client)).start()
        upstreams[client].send(request[0])

    with socketserver.UDPServer(("127.0.0.1", 0), carry) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
            stop.set()
