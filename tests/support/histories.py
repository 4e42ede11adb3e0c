"""A long history, made quickly: the real dealer and bank in this process, with many rounds to a commit."""

import asyncio
import hashlib
import time
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from random import Random

from typer.main import get_command

from felt.cards.proofs import digest_of
from felt.engine.menu import build_menu
from felt.engine.terms import Terms
from felt.messages import keys
from felt.messages.batch import Batch, Moment
from felt.messages.kinds import EdgeAtWork, JoinRequest, Order, PlayCommand, RollCall
from felt.storage.archive.history import History, is_record
from felt.storage.lease import Lease
from felt.storage.redis.store import RedisStore
from felt.storage.store import Cursor, cursor_field, read_heads, read_shards, read_writers
from felt_bank import bank_role
from felt_bank.audit import audit
from felt_cli.main import app
from felt_dealer import dealer_role
from felt_house.broker import start_broker, wait_for_broker
from felt_house.folder import BrokerKind, DataFolder

_felt = get_command(app)

PLAIN_MOVES = {"hit", "stand", "decline", "check", "call", "fold"}


def key_hash(name):
    """Each one's key is its name and then `-key`."""
    return hashlib.sha256(f"{name}\n{name}-key".encode()).hexdigest()


class Writer:
    """A service at its writer, which takes a step only when it is told to."""

    def __init__(self, role, store):
        self._role, self._store, self._trimmers = role, store, {}
        self._lease = Lease(store, role.writer, f"{Random().getrandbits(64):016x}")

    async def open(self, now):
        self._state, self._opened_at = await self._lease.acquire(), now.at
        self._heads, self._cursors = await read_heads(self._store, self._role.writer), {}
        self.service = await self._role.restore(self._store, self._heads, lambda: now)

    async def step(self, messages, now):
        """Read the relays, handle these messages too, and commit."""
        writer, store = self._role.writer, self._store
        batch = Batch(self._heads, writer)
        for source in self._role.sources(await read_shards(store)):
            after = self._cursors.get(source.key) or self._state.cursor(source.key)
            for entry in (
                [entry async for entry in store.entries(source.key, after.id)] if source.relay else ()
            ):
                self.service.handle(source.read(entry.data), now)
                self._cursors[source.key] = cursor = Cursor(entry.id, entry.number)
                batch.set(writer.state, cursor_field(source.key), str(cursor).encode())
        for message in messages:
            self.service.handle(message, now)
        if writer != keys.BANK:  # as if an edge answered the roll call at once
            call = RollCall(dealer=self._opened_at, clock=now.clock)
            self.service.handle(EdgeAtWork(seconds=now.clock, call=call), now)
        self.service.tick(now)
        for key, items in self.service.flush(batch).items():
            await self._trimmers.setdefault(key, self._role.trimmer(key)).trim(store, batch, items, now.clock)
        await self._lease.commit(batch)

    async def close(self):
        await self._lease.release()


class Regulars:
    """Players who stay, move at random, and sit down again when they are out of chips.

    `seats` maps each name to the rules that it plays, and `shards` maps some names to a shard other than 0.
    With `seeds`, they take part in each shuffle.
    """

    def __init__(self, store, seats, sections=None, shards=None, seed=0, seeds=False):
        self._seats, self._shards, self._menu = seats, shards or {}, build_menu(sections or {})
        self._chance, self._clock, self._xids = Random(seed), count(step=6), count(time.time_ns())
        self._seeds = {} if seeds else None  # by promise
        self.bank = Writer(bank_role(refill=True), store)
        self.dealers = [
            Writer(dealer_role(self._menu, self._chance, shard), store)
            for shard in range(max(self._shards.values(), default=0) + 1)
        ]

    async def __aenter__(self):
        for writer in (*self.dealers, self.bank):
            await writer.open(self.now())
        return self

    async def __aexit__(self, *exception):
        for writer in (*self.dealers, self.bank):
            await writer.close()

    def now(self):
        return Moment(next(self._clock), int(time.time() * 1000))

    @property
    def tables(self):
        return [live.table.state for d in self.dealers for live in d.service._floor.tables.values()]

    @property
    def rounds(self):
        return sum(state.round - 1 for state in self.tables)

    async def play(self, rounds, moves=100):
        """Until the room has had so many, with up to so many moves at each table in a commit."""
        while self.rounds < rounds:
            await self.step(moves)
        await self.bank.step([], self.now())

    async def leave(self):
        for dealer in self.dealers:
            floor, leaves = dealer.service._floor, []
            for sitting, visit in floor.visits.items():
                order = Order(op="leave", id=max(floor.find(sitting)[1].last_id, visit.refused_id) + 1)
                leaves.append(PlayCommand(client_id=visit.client_id, sitting=sitting, order=order))
            await dealer.step(leaves, self.now())
        await self.bank.step([], self.now())

    async def step(self, moves):
        now = self.now()
        await self.bank.step(self.joins(), now)
        for dealer in self.dealers:
            await dealer.step(self.commands(dealer, moves), now)

    def joins(self):
        seated = {occupant.name for state in self.tables for occupant in state.seats.values()}
        for name, rules in self._seats.items():
            if name not in seated:
                is_freezeout = self._menu.rules[rules].tournament_pause() is not None
                yield self.join(name, rules, players=2 if is_freezeout else None)

    def join(self, name, rules, **fields):
        least, most = self._menu.rules[rules].buy_in_limits()
        return JoinRequest(
            client_id=name,
            xid=f"{next(self._xids):x}",
            name=name,
            key_hash=key_hash(name),
            rules=rules,
            shard=self._shards.get(name, 0),
            promise=self._promise(),
            **{"terms": Terms(least=least, most=most)} | fields,
        )

    def commands(self, dealer, moves):
        floor = dealer.service._floor
        for live in list(floor.tables.values()):
            for _ in range(moves):
                occupant, fields = self._next_move(live.table.state)
                if occupant is None:
                    break
                visit = floor.visits[occupant.sitting]
                order = Order(id=max(occupant.last_id, visit.refused_id) + 1, **fields)
                yield PlayCommand(client_id=visit.client_id, sitting=occupant.sitting, order=order)

    def _promise(self):
        if self._seeds is None:
            return None
        seed = self._chance.randbytes(32).hex()
        self._seeds[digest_of(seed)] = seed
        return digest_of(seed)

    def _next_move(self, state):
        for seat in sorted(state.shoe.commitment.awaited) if state.shoe.commitment and self._seeds else ():
            if seed := self._seeds.pop(state.shoe.commitment.promises[seat], None):
                fields = {"root": state.shoe.commitment.root, "seed": seed, "promise": self._promise()}
                return state.seats[seat], {"op": "seed", **fields}
        if turn := state.turn:
            action = self._chance.choice([action for action in turn.actions if action in PLAIN_MOVES])
            return state.seats[turn.seat], {"op": action, "turn": turn.seq}
        for occupant in () if state.tournament else state.seats.values():
            if occupant.bet is None and state.play is None:
                if occupant.chips < state.rules.buy_in_limits()[0]:
                    return occupant, {"op": "leave"}
                bet = getattr(state.rules, "min_bet", None)
                return occupant, {"op": "ready", "round": state.round, "bet": bet}
        return None, None


@asynccontextmanager
async def folder_store(path, broker):
    """The broker of a data folder, new or old, with no services."""
    folder = DataFolder(Path(path))
    assert folder.try_lock()
    child, note = await start_broker(folder, BrokerKind(broker), "warning")
    try:
        await wait_for_broker(note.url, child.check_started)
        async with RedisStore(note.url) as store:
            store.url, store.pid = note.url, child.pid
            yield store
    finally:
        await child.stop()
        folder.unlock()


async def whole_record(store, folder):
    """Every entry of the ledger and of each table's log, from the archive and the broker."""
    history = History(store, folder)
    heads = {
        key: head
        for writer in await read_writers(store)
        for key, head in (await read_heads(store, writer)).items()
    }
    return {
        key: [data async for _, page in history.pages(key, 1, head) for data in page]
        for key, head in heads.items()
        if is_record(key)
    }


async def clean_audit(store, folder):
    result = await audit(History(store, folder))
    assert result.problems == []
    return result


async def in_process(capture, *arguments):
    """What a `felt` command prints, without the cost of a process. Its error is raised."""
    capture.readouterr()
    assert not await asyncio.to_thread(_felt, list(map(str, arguments)), standalone_mode=False)
    return capture.readouterr().out
