"""The machines of a simulated room, and the faults that befall them."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from itertools import count
from random import Random

from felt.base.errors import FeltError
from felt.messages import keys
from felt.storage.service import ServiceLoop
from felt.storage.store import StoreDownError
from felt_bank import bank_role
from felt_dealer import dealer_role
from felt_edge.relay import Relay
from felt_edge.sessions import Peer
from simulation.clock import now, sleep_until
from simulation.memory import MemoryStore
from simulation.promises import Promises

POISON = b"poison"
EDGES = [("10.0.0.1", 2121), ("10.0.0.2", 2121)]


class Process:
    """One life of a service. It is also that service's line to the store, on which every fault strikes.

    An edge's `address` is its own, and a dealer's is the number of its shard.
    """

    def __init__(self, world, kind, address=None):
        self.world, self.kind, self.address = world, kind, address
        self.name = f"{kind}-{next(world.births)}"
        self.dead, self.paused_until = False, 0
        self.task = world.spawn(self._live())

    async def _live(self):
        world, chance = self.world, Random(self.world.chance.random())
        if self.kind == "edge":
            relay = Relay(self, lambda data, peer: world.edge_sends(self, data, peer.address), chance)
            world.listeners[self.address] = lambda data, sender: (
                self.running and relay.receive([(data, Peer(sender))])
            )
            await relay.run()
        else:
            role = (
                dealer_role(world.menu, chance, self.address)
                if self.kind == "dealer"
                else bank_role(refill=world.refill, starting_chips=world.starting_chips)
            )
            # So few players fill only small batches, and those are what puts one in flight beside the next.
            role = replace(role, max_batch=chance.choice([1, 2, 48]), max_read=chance.choice([4, 256]))
            await ServiceLoop(role, self, self.name, now).run()

    @property
    def running(self):
        return not self.dead and now() >= self.paused_until

    def end(self, *, gracefully):
        """It is restarted after a while."""
        if self in self.world.processes:
            self.world.note(f"{self.name} {'is stopped' if gracefully else 'crashes'}")
            self.world.processes.remove(self)
            self.world.later(
                self.world.chance.choice([0.01, 0.5, 4]), self.world.start, self.kind, self.address
            )
            self.dead = not gracefully
            self.task.cancel()

    def __getattr__(self, operation):
        world = self.world
        perform = self._acquire if operation == "acquire" else getattr(world.store, operation)
        is_always_slow = operation in ("commit", "submit")

        async def call(*arguments):
            if world.faults or is_always_slow or not self.running:
                await self._step(operation, is_always_slow)
            fate = world.fate(operation)
            if fate == "refused":
                raise StoreDownError("The store refused.")
            if fate == "late":
                world.later(world.chance.random() * 5, lambda: world.spawn(_land(perform, arguments)))
                raise StoreDownError("The call timed out, and is still on its way.")
            result = await perform(*arguments)
            if world.faults or is_always_slow or not self.running:
                await self._step(operation, is_always_slow)
            if fate == "unanswered":
                raise StoreDownError("The reply was lost.")
            return result

        if not hasattr(type(self), operation):  # as a planted fault is
            setattr(self, operation, call)
        return call

    async def _acquire(self, writer, owner):
        if state := await self.world.store.acquire(writer, owner):
            self.world.note(f"{self.name} takes the lease, epoch {state.epoch}")
            self.world.promises.lease_taken(writer)
        return state

    async def _step(self, operation, is_slow):
        """Before and after every call, the process may crash, or pause past its lease."""
        world = self.world
        if world.strikes("crash" if operation == "commit" else "rare crash"):
            self.end(gracefully=False)
        if operation in ("commit", "read") and world.strikes("pause"):
            self.paused_until = now() + world.chance.uniform(0.5, 7)
            world.note(f"{self.name} pauses until {self.paused_until:.3f}")
        # Most calls are a standby's questions. Timers for all of them would be most of a run's work.
        is_slow = is_slow or (world.faults and (operation == "read" or world.chance.random() < 0.2))
        if is_slow or not self.running:
            await sleep_until(max(self.paused_until, now() + world.chance.random() * world.latency))
        if self.dead:
            raise asyncio.CancelledError


async def _land(perform, arguments):
    with suppress(FeltError):
        await perform(*arguments)


class World:
    def __init__(self, seed, menu, *, faults=True):
        self.chance, self.menu = Random(seed), menu
        pick = self.chance.choice
        # Each seed has a weather of its own: some faults are absent, and some severe.
        self.rates = {
            "loss": pick([0, 0.05, 0.3]),
            "copy": pick([0, 0.1, 0.4]),
            "delay": pick([0, 0.05, 0.2]),
            "crash": pick([0, 0.005, 0.02]),
            "rare crash": pick([0, 0.0003]),
            "pause": pick([0, 0.002, 0.006]),
            "store": pick([0, 0.01, 0.04]),
        }
        self.faults, self.refill, self.latency = faults, pick([True, True, False]), pick([0.001, 0.02])
        self.shards = [keys.shard(number) for number in range(pick([1, 1, 2]))]
        self.starting_chips = pick([1000, 1000, 3000])
        self.own_tables = pick([0, 0, 0.05, 0.3])  # how likely a player is to open one
        self.calling_off = pick([0, 0, 0.2])  # how likely the host is to end a tournament
        self.links, self.host_orders = [], {}  # the own tables that players have told of; orders by xid
        self.store, self.store_is_down_until = MemoryStore(), 0
        self.promises = Promises(self)
        self.processes, self.listeners, self.births = [], {}, count()
        self.trace, self.failure, self._tasks = [], asyncio.get_running_loop().create_future(), []

    def open(self):
        for writer in [("bank", None), *(("dealer", shard.number) for shard in self.shards)]:
            for _ in range(1 + (self.chance.random() < 0.6)):
                self.start(*writer)
        for address in EDGES:
            self.start("edge", address)
        self.spawn(self._misfortunes())

    def start(self, kind, address=None):
        self.processes.append(Process(self, kind, address))

    def note(self, text):
        self.trace.append(f"{now():9.3f} {text}")

    def fail(self, error):
        if error is not None and not self.failure.done():
            self.failure.set_result(error)

    def spawn(self, work):
        self._tasks.append(task := asyncio.create_task(work))
        task.add_done_callback(lambda task: task.cancelled() or self.fail(task.exception()))
        return task

    def later(self, seconds, action, *arguments):
        def act():
            try:
                if not self.failure.done():
                    action(*arguments)
            except Exception as error:
                self.fail(error)

        asyncio.get_running_loop().call_later(seconds, act)

    async def close(self):
        self.faults = False
        self.failure.cancel()
        for process in self.processes:
            process.dead = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def strikes(self, fault):
        return self.faults and self.chance.random() < self.rates[fault]

    def fate(self, operation):
        if now() < self.store_is_down_until:
            return "refused"
        if operation in ("commit", "submit", "acquire", "truncate_log") and self.strikes("store"):
            self.note(f"a {operation} is {(fate := self.chance.choice(['refused', 'unanswered', 'late']))}")
            return fate
        return None

    def edge_sends(self, edge, data, address):
        if not edge.dead:
            self.promises.shown(data, address)
            self.send(data, edge.address, address)

    def send(self, data, sender, address):
        for _ in range(1 + self.strikes("copy")):
            if not self.strikes("loss"):
                seconds = self.chance.random() * (3 if self.strikes("delay") else 0.01)
                self.later(
                    seconds, lambda: address in self.listeners and self.listeners[address](data, sender)
                )

    async def _misfortunes(self):
        chance = self.chance
        while True:
            await asyncio.sleep(chance.uniform(1, 15))
            if not self.faults:
                return
            roll = chance.random()
            if roll < 0.6 and self.processes:
                chance.choice(self.processes).end(gracefully=roll < 0.2)
            elif roll < 0.75:
                self.store_is_down_until = now() + chance.uniform(0.1, 5)
                self.note(f"the store is down until {self.store_is_down_until:.3f}")
            else:
                key = chance.choice(
                    [key for key in self.store.streams if "dead" not in key] or [keys.COMMANDS]
                )
                self.note(f"poison in {key}")
                self.store.add(key, {b"data": POISON})
