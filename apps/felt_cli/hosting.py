"""What `up`, `serve`, `redis-url` and `accept-loss` do."""

import secrets
from contextlib import ExitStack
from random import SystemRandom

from felt.errors import BadInputError, FeltError, printable
from felt.streams.archive.archiver import keep_archiving
from felt.streams.lease import lift_halt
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
        shards=settings.shards,
        archive=settings.archive,
        keep_events=settings.keep_events,
        certificate=settings.certificate,
        metrics_port=settings.metrics_port,
        bind=settings.bind,
        port=settings.port,
        web_port=settings.web_port,
        advertise=settings.advertise,
        rules=settings.rule_sections,
        default_rules=settings.default_rules,
        refill=settings.refill,
        text_from=settings.text_from,
        code=settings.room_code,
        require_encryption=settings.require_encryption,
        limits=settings.limits,
        bots=settings.bots,
        pace=settings.pace,
        log_level=settings.log_level or "warning",
    )
    async with room:
        print("\n".join(map(printable, invitation(room, settings))), flush=True)
        await room.serve_forever()


def redis_of(settings: Settings) -> str:
    if not settings.redis:
        raise BadInputError("Say which Redis with --redis URL or FELT_REDIS; 'felt up' starts its own.")
    return settings.redis


async def serve(service: str, settings: Settings) -> None:
    url = redis_of(settings)
    if service == "metrics":
        await services.serve_metrics(url, settings.bind, metrics_port(settings), settings.keep_events)
    with ExitStack() as stack:
        if settings.metrics_port:
            from felt_house.exporter import exporting, of_process

            name = services.process_name(service, settings.shard)
            stack.enter_context(exporting(settings.bind, settings.metrics_port, of_process(name)))
        match service:
            case "dealer":
                menu = build_menu(settings.rule_sections, settings.default_rules)
                await services.serve_dealer(url, menu, settings.shard, settings.max_tables)
            case "bank":
                await services.serve_bank(url, settings.refill)
            case "edge":
                await services.serve_edge(url, settings.bind, settings.port, settings.door)
            case "archiver":
                await keep_archiving(url, settings.archive_folder, settings.keep_events)


def metrics_port(settings: Settings) -> int:
    if not settings.metrics_port:
        raise BadInputError("Say which TCP port with --metrics-port N or FELT_METRICS_PORT.")
    return settings.metrics_port


def reader_url(settings: Settings) -> str:
    folder = DataFolder(settings.folder)
    if (note := folder.read_note()) is None:
        raise FeltError(
            f"{folder.path} holds no room; give its folder with --data. "
            "For a Redis of your own, 'felt redis-users' makes the users."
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
