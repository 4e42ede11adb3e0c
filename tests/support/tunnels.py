"""The edge's datagram_filter and clients' tunnels, joined by lists, with a number for a clock."""

from functools import cache
from random import Random

from felt.client.tunnel import Tunnel
from felt.protocol.access import Limits
from felt_edge.certificate import make_pem
from felt_edge.datagram_filter import DatagramFilter
from felt_edge.sessions import Peer

pem = cache(make_pem)


class Network:
    """The room echoes each message. `lose` is asked about each datagram."""

    def __init__(self, certificate=None, **limits):
        self.now, self.lose = 1000.0, lambda data: False
        self.clients, self.heard, self.to_room, self.from_room, self.tapped = {}, [], [], [], []
        self._pem, self._limits, self._chance = certificate or pem(), Limits(**limits), Random(0)
        self.restart()

    def restart(self):
        def knows(token, sender):
            return token == "live"

        self.datagram_filter = DatagramFilter(
            self._pem, self._limits, lambda *sent: self.from_room.append(sent), knows, self._chance
        )

    def client(self, host="10.0.0.1", port=None, trusted=False):
        peer = Peer((host, port or 1 + len(self.clients)), trusted=trusted)
        self.clients[peer.address] = Client(self, peer)
        return self.clients[peer.address]

    def admit(self, *datagrams):
        return list(self.datagram_filter.admit(datagrams, self.now))

    def step(self):
        """Carry what is waiting to the room, and its answers back."""
        arriving, self.to_room = self.to_room, []
        self.tapped += arriving
        for message, peer in self.admit(*(datagram for datagram in arriving if not self.lose(datagram[0]))):
            self.heard.append((message, peer))
            self.datagram_filter.send(message, peer)
        leaving, self.from_room = self.from_room, []
        for data, peer in leaving:
            assert len(data) <= 1200
            if (client := self.clients.get(peer.address)) and not self.lose(data):
                client.heard += client.tunnel.receive(data, self.now)

    def settle(self):
        while self.to_room or self.from_room:
            self.step()


class Client:
    def __init__(self, network, peer):
        self.network, self.peer, self.heard, self.fingerprints = network, peer, [], []
        self.tunnel = Tunnel(lambda data: network.to_room.append((data, peer)), self.fingerprints.append)

    def send(self, message=b"hello"):
        self.tunnel.send(message, self.network.now)

    def ask(self, seconds=0.0):
        """Whether a message comes back within so long, resent ten times a second."""
        network, deadline = self.network, self.network.now + seconds
        message = b"message %d" % len(network.tapped)
        while True:
            self.send(message)
            self.tunnel.tick(network.now)
            network.settle()
            if message in self.heard or network.now >= deadline:
                return message in self.heard
            network.now += 0.1
