import asyncio
import http.client
from contextlib import closing
from typing import Annotated, Literal

from typer import Argument, Option

from felt.base import runtime
from felt.base.errors import Code, FeltError
from felt.base.limits import DEFAULT_WEB_PORT
from felt.client import NoRoomError, RefusedError, find_rooms, watch
from felt.messages import keys
from felt.storage.lease import check_room
from felt.storage.redis.store import RedisStore
from felt_cli import options
from felt_cli.commands.redis_url import reader_url
from felt_cli.settings import Settings, load_flags
from felt_house.folder import DataFolder
from felt_house.health import check_archiver, check_writer

_EDGE_SECONDS = 4


Service = Literal["dealer", "bank", "edge", "web", "archiver", "metrics"]


def health(
    service: Annotated[Service, Argument(help="Which one.")],
    data: options.Data = None,
    redis: options.Redis = None,
    shard: options.Shard = None,
    host: options.Host = None,
    port: options.Port = None,
    code: options.Code = None,
    bind: Annotated[str | None, Option(metavar="ADDR", help="Where the page or the metrics listen.")] = None,
    web_port: options.WebPort = None,
    metrics_port: Annotated[int | None, Option(metavar="N", help="The metrics' TCP port.")] = None,
    config: options.Config = None,
) -> None:
    settings = load_flags(locals())
    print(runtime.run(check_health(service, settings, by_folder=bool(data and not redis))))


async def check_health(service: str, settings: Settings, *, by_folder: bool) -> str:
    """What was found, if all is well."""
    by_folder |= not settings.redis and DataFolder(settings.folder).read_note() is not None
    if service == "web":
        return _fetch_page(service, settings, settings.web_port or DEFAULT_WEB_PORT)
    if service == "metrics":
        return _fetch_page(service, settings, settings.needed_metrics_port())
    if service == "edge":
        await _check_edge(settings, by_folder=by_folder)
        return "The edge is at work."
    async with RedisStore(reader_url(settings) if by_folder else settings.needed_redis()) as store:
        if service == "archiver":
            entries = await check_archiver(store, settings.keep_events)
            return f"The archive is not far behind. Entries overdue: {entries:,}."
        writer = keys.BANK if service == "bank" else keys.shard(settings.shard)
        await check_writer(store, writer)
    if service == "dealer" and settings.shard:
        return f"The dealer of shard {settings.shard} is at work."
    return f"The {service} is at work."


async def _check_edge(settings: Settings, *, by_folder: bool) -> None:
    """An edge offers tables from memory, so it must also carry a spectator's request to a dealer and back."""
    host, port = settings.host or "127.0.0.1", settings.port
    try:
        (room, *_) = await find_rooms(host=host, port=port, timeout=2)
    except NoRoomError:
        raise FeltError(
            f"No edge answers at {host} on UDP port {port}. Check --host and --port; "
            "if an edge runs there, it is frozen, so kill it."
        ) from None
    if not room.tables:
        raise FeltError("The edge answers, but offers no table; check its Redis and the dealer.")
    if settings.redis and not by_folder:
        async with RedisStore(settings.redis) as store:
            await check_room(store)
    code = settings.code or (DataFolder(settings.folder).settle_code(None) if by_folder else None)
    table = room.tables[0].table
    try:
        async with asyncio.timeout(_EDGE_SECONDS), watch(table, code=code, host=host, port=port):
            pass
    except RefusedError as refusal:
        advice = " Give it with --code, or FELT_CODE." if refusal.code == Code.BAD_CODE else ""
        raise FeltError(f"The edge lets no spectator in: {refusal.message}{advice}") from None
    except (NoRoomError, TimeoutError):
        flag = f" --shard {shard}" if (shard := keys.shard_of(table).number) else ""
        raise FeltError(
            f"The edge answers, but has not let a spectator in to {table} within {_EDGE_SECONDS} seconds. "
            f"If 'felt health dealer{flag}' passes, see the edge's log."
        ) from None


def _fetch_page(service: str, settings: Settings, port: int) -> str:
    host = "127.0.0.1" if settings.bind == "0.0.0.0" else settings.bind
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=9)) as page:
            page.request("GET", "/")
            status = page.getresponse().status
    except (OSError, http.client.HTTPException):
        raise FeltError(
            f"No page is served on TCP port {port}; give --{service}-port, or start 'felt serve {service}'."
        ) from None
    if status != 200:
        raise FeltError(f"The page on TCP port {port} answers with status {status}; see its log.")
    return f"The page on TCP port {port} is served."
