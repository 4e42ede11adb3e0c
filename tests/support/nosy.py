"""A room on loopback that only collects the keys which it is shown."""

import json
import socket
import threading
import time
from contextlib import contextmanager, suppress
from random import Random
from types import SimpleNamespace

from felt.protocol.access import Limits
from felt_edge.certificate import fingerprint_in, make_pem
from felt_edge.datagram_filter import DatagramFilter
from felt_edge.sessions import Peer


@contextmanager
def nosy_room(port=0, pem=None, **claims):
    """It calls every key wrong, so as to be shown the next. `claims` go into its offers."""
    pem, stop = pem or make_pem(), threading.Event()

    def answer(message):
        if message["op"] == "join":
            room.keys.add(message["key"])
            return {"op": "error", "code": "bad_key", "message": "The name belongs to another key."}
        if message["op"] == "watch":
            return {"op": "error", "code": "no_such_table", "message": "There is no such table."}
        op = "offer" if message["op"] == "discover" else message["op"]
        return {"op": op, "cookie": "c", "default": "vegas", "dtls": True, **claims}

    def run():
        while not stop.is_set():
            with suppress(TimeoutError):
                data, sender = udp.recvfrom(2048)
                for text, peer in datagram_filter.admit(
                    [(data, Peer(sender, trusted=True))], time.monotonic()
                ):
                    if "xid" in (message := json.loads(text)):
                        reply = {"xid": message["xid"], **answer(message)}
                    else:
                        reply = {"op": "error", "code": "rejoin"}
                    datagram_filter.send(json.dumps(reply).encode(), peer)

    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", port))
        udp.settimeout(0.05)
        datagram_filter = DatagramFilter(
            pem, Limits(), lambda data, to: udp.sendto(data, to.address), lambda *_: False, Random(0)
        )
        room = SimpleNamespace(port=udp.getsockname()[1], keys=set(), fingerprint=fingerprint_in(pem))
        room.address = ["--host", "127.0.0.1", "--port", room.port]
        (thread := threading.Thread(target=run)).start()
        try:
            yield room
        finally:
            stop.set()
            thread.join()
