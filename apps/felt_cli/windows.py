"""Commands for the browser: `felt serve web`, `felt play --gui` and `felt demo`."""

import asyncio
import sys
import webbrowser
from urllib.parse import urlencode

from felt.base.limits import DEFAULT_WEB_PORT
from felt.client import find_rooms
from felt.client.device_link import is_local
from felt.client.discovery import is_broadcast
from felt.client.keyring import Keyring
from felt.client.room_keys import RoomKeys
from felt.client.room_links import RoomLink
from felt_cli.settings import Settings
from felt_web.listening import listen

_GUI_PORT = 8122  # the same each time where it is free, since a browser keeps its keys by address
_DEMO_PLAYERS = ("North", "South")


async def _open(url: str) -> None:
    print(url.partition("#")[0], flush=True)
    if not await asyncio.to_thread(webbrowser.open_new, url):
        print("No browser could be started; open that address yourself.", file=sys.stderr)


async def serve(settings: Settings) -> None:
    from felt_web.server import serve_web

    listener = listen(settings.bind, settings.web_port or DEFAULT_WEB_PORT)
    print("The page is on {}, TCP port {}.".format(*listener.getsockname()), flush=True)
    await serve_web(
        listener,
        settings.host or "127.0.0.1",
        settings.port,
        Keyring(settings.keys),
        settings,
        encrypt=settings.encrypt,
        advertise=settings.advertise,
    )


async def play_in_browser(settings: Settings, linked_key: str | None, use_key: str | None) -> None:
    from felt_web.cloakroom import Cloakroom
    from felt_web.server import serve_web

    (room, *_) = await find_rooms(host=settings.host, port=settings.port, rules=settings.rules, timeout=5)
    keyring, listener = Keyring(settings.keys), listen("127.0.0.1", _GUI_PORT, or_any=True)
    path = (
        f"table/{settings.table}?sit"
        if settings.table
        else f"table?rules={settings.rules}"
        if settings.rules
        else ""
    )
    # A pass to the terminal's keys goes along, so that the name has the same chips in both.
    name = settings.name or keyring.usual_name()
    keys = RoomKeys(keyring, name, linked_key, use_key) if name else None
    player = RoomLink(
        room.host, code=settings.code, name=name, key=keys.browser_pass() if keys else None
    ).fragment
    host = room.host if settings.host is None or is_broadcast(settings.host) else settings.host
    print(f"The room at {room.host} is open in your browser, until Ctrl-C:")
    async with asyncio.TaskGroup() as group:
        group.create_task(
            serve_web(
                listener,
                host,
                room.port,
                keyring,
                encrypt=settings.encrypt,
                advertise=settings.advertise if is_local(room.host) else None,
                cloakroom=Cloakroom(keyring, keys, use_key),
            )
        )
        await _open(f"http://127.0.0.1:{listener.getsockname()[1]}/{path}{player}")


async def demo(settings: Settings) -> None:

    from felt_house import Room

    rules = settings.rules or "duel-blind"
    async with Room(
        rules=settings.rule_sections, default_rules=rules, web_port=None, pace=settings.pace
    ) as room:
        print("A throwaway room is open until Ctrl-C, with two players' windows and the bank's:")
        for name in _DEMO_PLAYERS:
            await _open(f"{room.web_url}table?{urlencode({'rules': rules, 'players': 2, 'as': name})}")
        await _open(f"{room.web_url}bank")
        await room.serve_forever()
