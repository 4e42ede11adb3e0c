"""Wiring each service to a real broker. Each imports only its own code, to start sooner."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from random import SystemRandom

import structlog

from felt.protocol.door import Door
from felt.runtime import collect_often
from felt.streams import keys
from felt.streams.redis_store import RedisStore
from felt.streams.service import Role, ServiceLoop
from felt.streams.store import StoreDownError
from felt.table.menu import Menu

_HOLE_SECONDS = 10  # dealers start in any order

log = structlog.get_logger()


def process_name(service: str, shard: int) -> str:
    """As logs and metrics give it."""
    return f"dealer-{shard}" if service == "dealer" and shard else service


async def serve_dealer(url: str, menu: Menu, shard: int, max_tables: int, owner: str | None = None) -> None:
    from felt_dealer import dealer_role

    await _serve(url, dealer_role(menu, SystemRandom(), shard, max_tables), owner)


async def serve_bank(url: str, refill: bool, owner: str | None = None) -> None:
    from felt_bank import bank_role

    await _serve(url, bank_role(refill=refill), owner)


async def serve_edge(url: str, bind: str, port: int, door: Door, fd: int | None = None) -> None:
    """`fd` is a socket that is bound already."""
    from felt_edge.port import Port, serve_port

    async with _broker(url, keys.DEALER) as store:
        await serve_port(store, Port(bind, port, fd=fd), door)


async def serve_metrics(url: str, bind: str, port: int, keep_events: int) -> None:
    from felt_house.exporter import exporting, of_room

    async with RedisStore(url) as store:
        with exporting(bind, port, of_room(store, keep_events)):
            await asyncio.Event().wait()


async def _serve(url: str, role: Role, owner: str | None) -> None:
    """One that is given the `owner` name of a dead service need not wait for that one's lease to run out."""
    async with _broker(url, role.desk) as store:
        await ServiceLoop(role, store, owner or secrets.token_hex(8), time.time).run()


@asynccontextmanager
async def _broker(url: str, desk: keys.Desk) -> AsyncIterator[RedisStore]:
    async with RedisStore(url) as store:
        works = (_warn_of_risks(store, desk), _warn_of_hole(store, desk), collect_often())
        chores = [asyncio.create_task(work) for work in works]
        try:
            yield store
        finally:
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)


async def _warn_of_risks(store: RedisStore, desk: keys.Desk) -> None:
    while True:
        try:
            risks = await store.risks(desk)
        except StoreDownError:
            await asyncio.sleep(1)
        else:
            for risk in risks:
                log.warning("the broker is not safe", risk=risk)
            return


async def _warn_of_hole(store: RedisStore, desk: keys.Desk) -> None:
    if desk not in (keys.DEALER, keys.BANK):
        from felt_house.vitals import hole_below

        await asyncio.sleep(_HOLE_SECONDS)
        with suppress(StoreDownError):
            if hole := await hole_below(store, desk):
                log.warning("a shard is missing", reason=hole)
