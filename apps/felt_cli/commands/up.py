"""`felt up`, and what it tells its host."""

import shlex
from typing import Annotated

from typer import Option

from felt.base import runtime
from felt.base.errors import printable
from felt.base.limits import DEFAULT_PORT
from felt.client.discovery import _interfaces, lan_address
from felt.client.room_links import RoomLink, qr_lines
from felt.storage.redis.store import RedisStore
from felt_cli import options
from felt_cli.own_room import note_own_room
from felt_cli.settings import Settings, load_flags
from felt_house import Room
from felt_house.folder import BrokerKind


def up(
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    broker: options.Broker = None,
    bind: options.Bind = None,
    port: options.Port = None,
    web_port: options.WebPort = None,
    advertise: options.Advertise = None,
    code: options.Code = None,
    bots: Annotated[int | None, Option(metavar="N", help="How many house bots; by default 2.")] = None,
    pace: options.Pace = None,
    shards: Annotated[int | None, Option(metavar="N", help="How many dealers share the tables.")] = None,
    metrics_port: options.MetricsPort = None,
    log_level: options.LogLevel = None,
    config: options.Config = None,
) -> None:
    settings = load_flags(locals())
    note_own_room(settings)
    runtime.configure_logs("room", settings.log_level or "warning")
    runtime.run(runtime.until_stopped(_host(settings)))


async def _host(settings: Settings) -> None:
    room = settings.pass_to(
        Room,
        data=settings.data if settings.redis else settings.folder,
        rules=settings.rule_sections,
        bots=_bots(settings),
        code=settings.room_code,
        limits=settings.limits,
        log_level=settings.log_level or "warning",
    )
    async with room:
        print("\n".join(map(printable, _invitation(room, settings))), flush=True)
        await room.serve_forever()


def _bots(settings: Settings) -> int:
    """Bots sit at the default table. Where `offer` has moved that, they would take friends' chips unasked."""
    asked_for = "bots" in settings.model_fields_set
    return settings.bots if asked_for or settings.menu().default == settings.default_rules else 0


def _invitation(room: Room, settings: Settings) -> list[str]:
    address = settings.advertise or (lan_address() if settings.bind == "0.0.0.0" else None) or room.host
    port = None if room.port == DEFAULT_PORT else room.port
    link = RoomLink(address, room._access.web_port, port, room._access.code)
    lines = [
        *_in_a_browser(link),
        *_in_a_terminal(link, settings),
        *_reach(link, room, settings),
        _lock(link, settings),
        f"Its fingerprint is {room.fingerprint}",
        f"Chips and rounds are kept in {_store(room, settings)}.",
        *sorted(set(room._menu.off.values())),
        "Ctrl-C stops the room.",
    ]
    return [f"Felt is ready on UDP port {room.port}.", *(f"  {line}" for line in lines)]


def _in_a_browser(link: RoomLink) -> list[str]:
    if not link.web_port:
        return []
    return [f"In a browser:  {link}", *([] if link.host.startswith("127.") else qr_lines(str(link)))]


def _in_a_terminal(link: RoomLink, settings: Settings) -> list[str]:
    flags = f" --port {link.port}" if link.port else ""
    flags += f" --code {shlex.quote(link.code)}" if link.code else ""
    play, named = f"felt play{flags}", f"felt play --host {link.host}{flags}"
    if settings.bind == "0.0.0.0":
        lines = [f"In a terminal:  {play}", f"  or, where that finds no room:  {named}"]
    else:
        lines = [f"In a terminal:  {play if settings.bind == '127.0.0.1' else named}"]
    return [*lines, "  (In a clone, scripts/run stands for felt.)"]


def _reach(link: RoomLink, room: Room, settings: Settings) -> list[str]:
    if settings.bind.startswith("127.") or settings.bind == "localhost":
        return [f"Only this machine can reach the room, since it listens on {settings.bind}."]
    page = f" and TCP port {link.web_port}" if link.web_port else ""
    own = [str(interface.ip) for interface in _interfaces() if not interface.ip.is_loopback]
    others = [ip for ip in own if ip != link.host and settings.bind == "0.0.0.0"]
    also = f"This machine is also {', '.join(others)}; --advertise ADDR puts one in the link."
    firewall = f"A firewall on this machine must let in UDP port {room.port}{page}."
    return [also, firewall] if others else [firewall]


def _lock(link: RoomLink, settings: Settings) -> str:
    if not link.code:
        return "It has no code, so whoever reaches it may join; --code WORD asks for one."
    if settings.redis and not settings.data:
        return "With no --data, its code is not remembered: give it at each start."
    kept = "Its code is remembered for next time" if settings.code else "It has the same code as last time"
    return f'{kept}; --code WORD changes it, and --code "" removes it.'


def _store(room: Room, settings: Settings) -> str:
    if room._note is None:
        return f"Redis at {RedisStore(room.redis_url).place}"
    broker = "a private Redis" if room._note.broker is BrokerKind.REDIS else "the embedded broker"
    return f"{settings.folder.absolute()}, by {broker}"
