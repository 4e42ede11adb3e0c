"""A whole room in memory, new for each input, on a clock that jumps."""

import asyncio
from contextlib import asynccontextmanager
from functools import cache
from random import Random

from felt.engine.menu import build_menu
from felt.protocol.access import Access
from felt.storage.service import ServiceLoop
from felt_bank import bank_role
from felt_dealer import dealer_role
from felt_edge.certificate import make_pem
from felt_edge.datagram_filter import DatagramFilter
from felt_edge.relay import Relay
from simulation.clock import now
from simulation.evening import quiet_logs
from simulation.memory import MemoryStore

MAX_DATAGRAMS = 30
pem = cache(make_pem)
_ONE_IN = 32


def earns_a_room(data):
    """A room takes a thousand times as long as a parser, so most inputs go to the parser alone."""
    return len(data) % _ONE_IN == 0


def padded_for_a_room(data):
    return data + b" " * (-len(data) % _ONE_IN)


class Room:
    def __init__(self, menu, send=None):
        self.store, self.sent, access = MemoryStore(), [], Access(certificate="in memory")
        self._datagram_filter = DatagramFilter(
            pem(), access, send or (lambda *sent: self.sent.append(sent)), self._knows, Random(0)
        )
        self._relay = Relay(self.store, self._datagram_filter.send, Random(0), access)
        roles = (dealer_role(menu, Random(0)), bank_role(refill=True))
        jobs = [self._relay.run(), *(ServiceLoop(role, self.store, "fuzz", now).run() for role in roles)]
        self.tasks = [asyncio.create_task(job) for job in jobs]

    def _knows(self, token, sender):
        return self._relay.knows(token, sender)

    def receive(self, data, sender):
        self._relay.receive(self._datagram_filter.admit([(data, sender)], now()))

    async def exchange(self, data, sender, seconds=0.01):
        """What the room sends to anyone, in so many seconds after this datagram."""
        self.receive(data, sender)
        await asyncio.sleep(seconds)
        sent, self.sent = self.sent, []
        return sent


def menu_of(*names):
    """With few rule sets a room opens sooner."""
    menu = build_menu({}, names[0])
    return menu.model_copy(update={"rules": {name: menu.rules[name] for name in names}})


@asynccontextmanager
async def open_room(menu, send=None):
    """No service may log an error, stop, or set a message aside."""
    with quiet_logs():
        room = Room(menu, send)
        try:
            await asyncio.sleep(0.1)
            yield room
            assert not [task.result() for task in room.tasks if task.done()]
            assert not {
                key: entries for key, entries in room.store.streams.items() if "dead" in key and entries
            }
        finally:
            for task in room.tasks:
                task.cancel()
            await asyncio.wait(room.tasks)
