"""The right to commit at a writer, and the memory that shows when a store has gone backwards."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NoReturn

import structlog

from felt.base.errors import FeltError
from felt.base.limits import LEASE_SECONDS
from felt.messages.batch import Batch, StoreDamagedError
from felt.messages.keys import BANK, Shard, Writer
from felt.storage.lost_keys import check_nothing_is_lost
from felt.storage.store import (
    Cursor,
    FencedError,
    Store,
    WriterState,
    cursor_field,
    read_heads,
    read_state,
    read_writers,
    tip,
)

_BEAT_SECONDS = LEASE_SECONDS / 3
_STANDBY_SECONDS = 0.25
HALTED = (
    "The room has halted: {}. Put the right data back, or go on without it by running 'felt accept-loss'."
)

log = structlog.get_logger()


async def check_room(store: Store) -> None:
    """Raises StoreDamagedError if no service may work on this store."""
    for writer in await read_writers(store):
        state = await read_state(store, writer)
        state.check_format()
        if state.halted:
            raise StoreDamagedError(HALTED.format(state.halted))


class Lease:
    def __init__(self, store: Store, writer: Writer, owner: str) -> None:
        self._store, self.writer, self._owner = store, writer, owner
        self.epoch = 0  # the newest that the store has shown
        self._commit = 0  # the highest that it has acknowledged or shown
        self._room = ""

    async def acquire(self) -> WriterState:
        """Stands by for as long as another owner's heart beats."""
        standing_by = False
        while True:
            await check_room(self._store)
            await self._witness(await read_state(self._store, self.writer))
            if not standing_by:
                await check_nothing_is_lost(self._store)
            if state := await self._store.acquire(self.writer, self._owner):
                await self._witness(state)
                return state
            if not standing_by:
                standing_by = True
                log.info("standing by", reason=f"another {self.writer.role} is at work")
            await asyncio.sleep(_STANDBY_SECONDS)

    async def _witness(self, state: WriterState) -> None:
        # A successor that started from too early a commit may since have counted past ours.
        taken_in, taken_at = state.taken
        reached = taken_at if taken_in > self.epoch else state.commit
        if self._room and state.room != self._room:
            await self.halt("the broker came back empty, or with other data")
        if self._room and reached < self._commit:
            await self.halt(
                f"the broker went back from the {self.writer.role}'s commit {self._commit} to {reached}"
            )
        self._room, self._commit, self.epoch = state.room, state.commit, state.epoch

    async def halt(self, reason: str) -> NoReturn:
        """A service that is started afresh has no memory of the reason, so the store must tell it."""
        await self._store.halt(self.writer, reason)
        raise StoreDamagedError(HALTED.format(reason))

    async def beat(self) -> None:
        """Until the lease is lost."""
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            await self.confirm()

    async def confirm(self) -> None:
        if not await self._store.beat(self.writer, self._owner, self.epoch):
            raise FencedError(f"Another {self.writer.role} has taken over.")

    async def commit(self, batch: Batch) -> None:
        """Also brings the batch's `heads` up to date."""
        await self._store.commit(self.writer, self.epoch, self._commit + 1, batch)
        self._commit += 1
        batch.heads |= {key: append.after + len(append.entries) for key, append in batch.appends.items()}

    async def release(self) -> None:
        await self._store.release(self.writer, self._owner)


async def lift_halt(store: Store, owner: str, make_safe: Callable[[Batch], Awaitable[None]]) -> None:
    """Let services work again. Each shard goes in one commit with what `make_safe` adds."""
    await check_nothing_is_lost(store)
    halted = {writer: bool((await read_state(store, writer)).halted) for writer in await read_writers(store)}
    if not any(halted.values()):
        raise FeltError("This room has not halted, so there is no loss to accept.")
    # The halted writers go last, so that an interruption leaves the room halted.
    for writer in sorted(halted, key=lambda writer: (writer == BANK, halted[writer])):
        if not (state := await store.acquire(writer, owner)):
            raise FeltError(f"A {writer.role} is still at work; stop it, and try again.")
        batch = Batch(await read_heads(store, writer), writer)
        if isinstance(writer, Shard):
            await make_safe(batch)
            # Clients send their commands again, and an edge's report of this loss must not halt it twice.
            skipped = Cursor(await tip(store, writer.commands), state.cursor(writer.commands).number)
            batch.set(writer.state, cursor_field(writer.commands), str(skipped).encode())
        batch.set(writer.state, "halted", None)
        await store.commit(writer, state.epoch, state.commit + 1, batch)
        await store.release(writer, owner)
