"""Simulated players, on the real client's state machine."""

import asyncio
from random import Random

from felt.base.errors import RefusedError
from felt.base.records import encode
from felt.engine.tournament.events import Division
from felt.messages import keys
from felt.messages.kinds import HostOrder, Power
from felt.protocol.connection import Connection, Stage
from felt.protocol.requests import Join, Watch
from simulation.choices import choose
from simulation.clock import now, wait_for, wake
from simulation.games import GAMES, is_tournament
from simulation.world import EDGES


class Device:
    """One run of a client program, at an address of its own."""

    def __init__(self, world, opening, edge):
        self.world, self.edge, self.address = world, edge, ("10.0.1.1", 1024 + next(world.births))
        self.connection = Connection(opening, Random(world.chance.random()), now())
        self._news = asyncio.Future()
        self._unanswered, self.events = [], []
        world.listeners[self.address] = self._receive
        world.promises.viewers[self.address] = getattr(opening, "name", None), self.connection

    def _receive(self, data, sender):
        self.connection.receive(data, now())
        for pending in [pending for pending in self._unanswered if pending.done]:
            self._unanswered.remove(pending)
            self._answered(pending)
        self._take_events()
        wake(self._news)

    def _take_events(self):
        connection, promises = self.connection, self.world.promises
        for event in connection.events:
            assert not self.events or event.seq == self.events[-1].seq + 1, (
                "a client's events are out of order"
            )
            self.events.append(event)
        connection.events.clear()
        if connection.moving and not self.closed:
            promises.check_verdicts(*promises.viewers[self.address])
            promises.tally["followed a move"] += 1
            self.events = []
            connection.go_on(now())

    def switch_off(self):
        del self.world.listeners[self.address]

    @property
    def closed(self):
        return self.connection.stage is Stage.CLOSED

    async def until(self, condition, seconds=1000):
        deadline = now() + seconds
        while not (condition() or self.closed) and now() < deadline:
            for data in self.connection.datagrams(now()):
                self.world.send(data, self.address, self.edge)
            self._news = asyncio.Future()
            await wait_for(self._news, max(now() + 0.001, min(self.connection.due(), deadline)))
        return condition()

    async def arrive(self):
        return await self.until(lambda: self.connection.caught_up)

    async def command(self, op, seconds=1000, **fields):
        """Returns `ok` or the refusal's code; None if no answer came in time."""
        pending = self.connection.command(op, now(), **fields)
        self.world.promises.asked.add((self.connection.welcome.sitting, pending.order.id, op))
        if not await self.until(lambda: pending.done, seconds):
            self._unanswered.append(pending)
            return None
        self._answered(pending)
        return pending.failure.code if pending.failure else "ok"

    def _answered(self, pending):
        self.world.note(f"{self.connection.welcome.name} {pending.order!r}: {pending.failure or 'ok'}")
        self.world.promises.answered(self.connection, pending)


async def play(world, name):
    """Sit, play well and badly, vanish and come back; once the faults stop, leave."""
    chance = world.chance
    rules, bot = chance.choice(list(world.menu.rules)), chance.random() < 0.2
    while world.faults:
        where = _where(world, rules)
        buy_in, players = chance.choice([None, None, None, 200, 400, 1500]), chance.choice([None, 2, 2, 3])
        if is_tournament(world.menu.rules[rules]) and chance.random() < 0.9:
            buy_in = players = None
        follows = chance.random() < 0.9
        device = Device(
            world,
            Join(
                xid="-",
                name=name,
                key=name,
                bot=bot,
                buy_in=buy_in,
                players=players,
                follows=follows,
                **where,
            ),
            chance.choice(EDGES),
        )
        if await device.until(lambda device=device: device.connection.caught_up, chance.choice([0.3, 20])):
            assert follows or not device.connection.welcome.tournament, "one who cannot follow is let in"
            if "own" in where and (welcome := device.connection.welcome).opener == name:
                world.links.append(welcome.table)
                world.promises.tally["opened a private table"] += welcome.private
            await _stay(world, device)
            if not world.faults and device.connection.idle:
                await _play_to_the_end(device)
            assert isinstance(device.connection.failure, RefusedError | None), device.connection.failure
        device.switch_off()
        await asyncio.sleep(chance.choice([0, 0, 0.5, 6]))
    device = Device(
        world, Join(xid="-", name=name, key=name, resume=True, follows=True), chance.choice(EDGES)
    )
    if await device.arrive():
        if chance.random() < 0.5:
            await _play_to_the_end(device)
        assert await device.command("leave", 60) in ("ok", "replaced"), f"7: {name} cannot leave"
    else:
        assert device.closed, f"7: {name} gets no answer to a join"
    device.switch_off()


async def _play_to_the_end(device):
    """Of a tournament that has begun. A client that had lost its table would wait here for ever."""
    connection = device.connection
    while connection.welcome.tournament and not (device.closed or connection.view.held == "gathering"):
        view = connection.view
        if view.out:
            await device.command("sit_in")
        elif view.paused == "opener" and await device.command("resume") == "ok":
            continue
        if await device.until(lambda: connection.caught_up and connection.view.turn, 1):
            turn = connection.view.turn
            await device.command(turn.actions[-1], turn=turn.seq, to=turn.max_to or None)


def _where(world, rules):
    chance = world.chance
    if world.links and chance.random() < 0.7:
        return {"table": world.links[-1]}
    if chance.random() < world.own_tables:
        wishes = [{}, {}, {"seats": 2}, {"turn_seconds": 5}, {"max_bet": 10**6}]
        if hasattr(world.menu.rules[rules], "big_blind"):
            wishes += [{"small_blind": 25, "big_blind": 50}, *[{"min_buy_in": 5000, "max_buy_in": 5000}] * 2]
        return {"rules": rules, "own": chance.choice(wishes), "private": chance.random() < 0.5}
    return {"rules": rules} if chance.random() < 0.8 else {"table": f"{rules}-1"}


async def _stay(world, device):
    chance, connection = world.chance, device.connection

    def is_asked():
        view = connection.view
        return connection.caught_up and (view.turn or view.can_ready or view.may_show)

    while world.faults and not device.closed:
        await device.until(is_asked, chance.choice([0.5, 2, 2]))
        await device.until(lambda: False, chance.choice([0, 0, 0.05, 0.3]) + 4 * (chance.random() < 0.03))
        view = connection.view
        order = choose(world, view, connection.welcome)
        if order == "vanish":
            return
        if order and not await device.command(seconds=chance.choice([1.1, 30, 30]), **order):
            if not (view.turn and connection.make_way(now())):
                return
            world.promises.tally["moved ahead of a top-up"] += 1
            move = GAMES[connection.welcome.rule_set.game].meek(view.turn)
            if not await device.command(move, 30, turn=view.turn.seq):
                return
        if order and order["op"] == "leave":
            return


def _any_table(world):
    return world.chance.choice([*(f"{rules}-1" for rules in world.menu.rules), *world.promises.logs])


async def spectate(world):
    while world.faults:
        device = Device(world, Watch(table=_any_table(world), follows=True), world.chance.choice(EDGES))
        await device.until(lambda: not world.faults, 15)
        device.switch_off()
        await asyncio.sleep(1)


async def host(world):
    """Gives, takes, kicks, pauses and resumes, starts and calls off, and sometimes sends an order twice."""
    chance = world.chance

    async def order(power, **fields):
        sent = HostOrder(xid=f"h{next(world.births)}", power=power, **fields)
        world.host_orders[sent.xid] = sent
        world.note(repr(sent))
        await world.store.submit(keys.ADMIN, [encode(sent)] * chance.choice([1, 2]))

    while world.faults:
        power = chance.choice([Power.GIVE, Power.TAKE, Power.KICK, Power.KICK, Power.PAUSE])
        tournaments = [each.name for each in world.promises.tournaments.values() if not each.finished]
        if tournaments and chance.random() < world.calling_off:
            await order(
                Power.CALL_OFF, table=chance.choice(tournaments), division=chance.choice(list(Division))
            )
        elif tournaments and chance.random() < 0.3:
            await order(Power.START, table=chance.choice(tournaments))
        elif power is Power.PAUSE:
            table = chance.choice([None, _any_table(world)])
            await order(power, table=table)
            await asyncio.sleep(chance.uniform(0, 3))
            await order(Power.RESUME, table=chance.choice([None, table]))
        else:
            await order(power, name=f"p{chance.randrange(4)}", chips=chance.choice([50, 50, 700]))
        await asyncio.sleep(chance.uniform(1, 9))


async def play_one_round(world, name):
    """In the calm, the room must still be fit for a round."""
    device = Device(world, Join(xid="-", name=name, key=name, players=2, follows=True), EDGES[0])
    connection, view = device.connection, device.connection.view
    assert await device.arrive(), f"7: {name} cannot sit down: {connection.failure}"

    def settled():
        return any(event.type == "settled" and event.name == name for event in device.events)

    while not settled():
        assert await device.until(lambda: settled() or view.turn or view.can_ready, 30), (
            "7: no round is dealt"
        )
        if view.turn:
            await device.command(GAMES[connection.welcome.rule_set.game].meek(view.turn), turn=view.turn.seq)
        elif not settled():
            await device.command("ready", round=view.round, bet=connection.welcome.rule_set.bet_limits()[0])
    assert await device.command("leave") == "ok"
    device.switch_off()
