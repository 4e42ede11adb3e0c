"""What `up`, `serve`, `health` and `redis-url` do."""

import http.client
import secrets
from random import SystemRandom

from felt.client import find_rooms
from felt.errors import BadInputError, FeltError, printable
from felt.limits import DEFAULT_WEB_PORT
from felt.streams import keys
from felt.streams.lease import check_room, lift_halt
from felt.streams.redis_store import RedisStore
from felt.table.menu import build_menu
from felt_cli.invitation import invitation
from felt_cli.settings import Settings
from felt_house import Room, services
from felt_house.folder import DataFolder


async def host(settings: Settings) -> None:
    room = Room(
        data=settings.data if settings.redis else settings.folder,
        redis=settings.redis,
        broker=settings.broker,
        bind=settings.bind,
        port=settings.port,
        web_port=settings.web_port,
        rules=settings.rule_sections,
        default_rules=settings.default_rules,
        refill=settings.refill,
        text_from=settings.text_from,
        code=settings.code,
        require_encryption=settings.require_encryption,
        limits=settings.limits,
        bots=settings.bots,
        pace=settings.pace,
        log_level=settings.log_level or "warning",
    )
    async with room:
        print("\n".join(map(printable, invitation(room, settings))), flush=True)
        await room.serve_forever()


def _redis(settings: Settings) -> str:
    if not settings.redis:
        raise BadInputError("Say which Redis with --redis URL or FELT_REDIS; 'felt up' starts its own.")
    return settings.redis


async def serve(service: str, settings: Settings) -> None:
    match service:
        case "dealer":
            await services.serve_dealer(
                _redis(settings), build_menu(settings.rule_sections, settings.default_rules)
            )
        case "bank":
            await services.serve_bank(_redis(settings), settings.refill)
        case "edge":
            await services.serve_edge(_redis(settings), settings.bind, settings.port, settings.door)


async def check_health(service: str, settings: Settings) -> None:
    if service == "web":
        try:
            page = http.client.HTTPConnection("127.0.0.1", settings.web_port or DEFAULT_WEB_PORT, timeout=3)
            page.request("GET", "/")
            page.getresponse().read()
        except OSError:
            raise FeltError("No page is served on this machine; start 'felt serve web'.") from None
    elif service == "edge":
        (room, *_) = await find_rooms(host=settings.host or "127.0.0.1", port=settings.port, timeout=2)
        if not room.tables:
            raise FeltError("The edge answers, but offers no table; check its Redis and the dealer.")
    else:
        async with RedisStore(_redis(settings)) as store:
            await check_room(store)
            if not await store.is_staffed(keys.DEALER if service == "dealer" else keys.BANK):
                raise FeltError(
                    f"No {service} is at work on {store.place}; start one with 'felt serve {service}'."
                )
    print(f"The {service} is at work.")


def reader_url(settings: Settings) -> str:
    folder = DataFolder(settings.folder)
    if (note := folder.read_note()) is None:
        raise FeltError(
            f"{folder.path} holds no room; a Redis of your own has only the users that you give it."
        )
    if folder.try_lock():
        folder.unlock()
        raise FeltError(f"The room in {folder.path} is not running; start it with 'felt up'.")
    return note.reader_url


async def accept_loss(store: RedisStore) -> None:
    from felt_dealer.recovery import reshuffle_undealt

    await lift_halt(
        store, secrets.token_hex(8), lambda batch: reshuffle_undealt(store, batch, SystemRandom())
    )
    print("The undealt cards of every shoe are shuffled again, and the room may be started.")
