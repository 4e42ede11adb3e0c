"""A UDP proxy on loopback that loses datagrams in both directions."""

import selectors
import socket
import threading
from contextlib import contextmanager, suppress
from random import Random


@contextmanager
def lossy_link(port, loss, seed=0, is_cut=lambda: False):
    """Gives the port to use in place of the room's."""
    chance, selector, stop, upstreams = Random(seed), selectors.DefaultSelector(), threading.Event(), {}

    def open_socket(client):
        udp = socket.socket(type=socket.SOCK_DGRAM)
        udp.bind(("127.0.0.1", 0))
        selector.register(udp, selectors.EVENT_READ, client)
        return udp

    def carry(key):
        data, sender = key.fileobj.recvfrom(2048)
        if chance.random() < loss or is_cut():
            return
        if key.data:
            front.sendto(data, key.data)
        else:
            upstreams[sender] = upstreams.get(sender) or open_socket(sender)
            upstreams[sender].sendto(data, ("127.0.0.1", port))

    def run():
        while not stop.is_set():
            for key, _ in selector.select(0.1):
                with suppress(OSError):
                    carry(key)

    front, thread = open_socket(None), threading.Thread(target=run)
    thread.start()
    try:
        yield front.getsockname()[1]
    finally:
        stop.set()
        thread.join()
        for udp in (front, *upstreams.values(), selector):
            udp.close()
