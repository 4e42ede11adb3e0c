"""Wiring each service to a real broker. Each imports only its own code, to start sooner."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from random import SystemRandom

import structlog

from felt.base.limits import OPENING_CHIPS
from felt.base.runtime import collect_often, in_background
from felt.engine.menu import Menu
from felt.messages import keys
from felt.protocol.access import Access
from felt.storage.redis.store import RedisStore
from felt.storage.service import Role, ServiceLoop
from felt.storage.store import StoreDownError

_HOLE_SECONDS = 10  # dealers start in any order

log = structlog.get_logger()


def process_name(service: str, shard: int) -> str:
    """As logs and metrics give it."""
    return f"dealer-{shard}" if service == "dealer" and shard else service


async def serve_dealer(url: str, menu: Menu, shard: int, max_tables: int, owner: str | None = None) -> None:
    from felt_dealer import dealer_role

    await _serve(url, dealer_role(menu, SystemRandom(), shard, max_tables), owner)


async def serve_bank(
    url: str, refill: bool, owner: str | None = None, starting_chips: int = OPENING_CHIPS
) -> None:
    from felt_bank import bank_role

    await _serve(url, bank_role(refill=refill, starting_chips=starting_chips), owner)


async def serve_edge(
    url: str, bind: str, port: int, access: Access, fd: int | None = None, archive: Path | None = None
) -> None:
    """`fd` is a socket that is bound already. `archive` is tried before the one that the room has noted."""
    from felt_edge.udp_socket import UdpSocket, serve_socket

    async with _broker(url, keys.DEALER) as store:
        await serve_socket(store, UdpSocket(bind, port, fd=fd), access, archive)


async def serve_metrics(url: str, bind: str, port: int, keep_events: int) -> None:
    from felt_house.exporter import exporting, of_room

    async with RedisStore(url) as store:
        with exporting(bind, port, of_room(store, keep_events)):
            await asyncio.Event().wait()


async def _serve(url: str, role: Role, owner: str | None) -> None:
    """One that is given the `owner` name of a dead service need not wait for that one's lease to run out."""
    async with _broker(url, role.writer) as store:
        await ServiceLoop(role, store, owner or secrets.token_hex(8), time.time).run()


@asynccontextmanager
async def _broker(url: str, writer: keys.Writer) -> AsyncIterator[RedisStore]:
    async with (
        RedisStore(url) as store,
        in_background(_warn_of_risks(store, writer), _warn_of_hole(store, writer), collect_often()),
    ):
        yield store


async def _warn_of_risks(store: RedisStore, writer: keys.Writer) -> None:
    while True:
        with suppress(StoreDownError):
            for risk in await store.risks(writer):
                log.warning("the broker is not safe", risk=risk)
            return
        await asyncio.sleep(1)


async def _warn_of_hole(store: RedisStore, writer: keys.Writer) -> None:
    if writer not in (keys.DEALER, keys.BANK):
        from felt_house.health import hole_below

        await asyncio.sleep(_HOLE_SECONDS)
        with suppress(StoreDownError):
            if hole := await hole_below(store, writer):
                log.warning("a shard is missing", reason=hole)
