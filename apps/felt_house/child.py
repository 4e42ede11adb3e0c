"""What a room's child process runs. Its name is its argument, and its orders are a line on standard input."""

import asyncio
import json
import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from felt.base import runtime
from felt.base.errors import FeltError
from felt.base.startup import import_logging_lightly, start_lightly

GAVE_UP = 3  # the exit status of a child that must not be restarted; its standard output says why

# A child at work gives a beat every second on its standard output, which tells it from a frozen one.
BEAT = b"\0"
BEAT_SECONDS = 1


async def _keep_beating() -> None:
    """On the event loop that does the child's work, so the first beat comes once that has loaded its data."""
    with suppress(OSError):  # the parent has gone, so the child is about to stop
        while True:
            os.write(1, BEAT)
            await asyncio.sleep(BEAT_SECONDS)


def _halt(error: OSError) -> NoReturn:
    """Nothing may be answered now. A restart forgets what the disk did not take."""
    import structlog

    try:
        structlog.get_logger().error("the journal cannot be written", reason=error.strerror)
    finally:
        os._exit(1)


async def _serve_broker(journal: str, port: int, passwords: dict[str, str]) -> None:
    from felt.storage.embedded.engine import Engine
    from felt.storage.embedded.journal import Journal
    from felt.storage.embedded.server import EmbeddedServer

    try:
        server = EmbeddedServer(port, Engine(Journal(Path(journal)), _halt), passwords)
    except OSError as error:
        _halt(error)
    # Every answered write is on disk, so there is nothing to do at the end but to stop.
    threading.Thread(target=server.serve_forever, args=(3600,), daemon=True).start()
    await asyncio.Event().wait()


async def _serve_web(fd: int | None, bind: str, web_port: int, keys: str, limits: Any, **room: Any) -> None:
    from felt.client.keyring import Keyring
    from felt.protocol.access import Limits
    from felt_web.listener import listen
    from felt_web.server import serve_web

    listener = listen(bind, web_port) if fd is None else socket.socket(fileno=fd)
    await serve_web(listener, keyring=Keyring(Path(keys)), limits=Limits(**limits), **room)


async def _serve(name: str, orders: dict[str, Any]) -> None:
    if name == "broker":
        await _serve_broker(**orders)
    elif name == "web":
        await _serve_web(**orders)
    elif name == "archiver":
        from felt.storage.archive.archiver import keep_archiving

        await keep_archiving(orders["url"], Path(orders["folder"]), orders["keep_events"])
    else:  # only these load the games
        from felt.engine.menu import Menu
        from felt.protocol.access import Access
        from felt_house import services

        if name == "bank":
            await services.serve_bank(**orders)
        elif name == "edge":
            access, archive = Access(**orders.pop("access")), orders.pop("archive", None)
            await services.serve_edge(access=access, archive=archive and Path(archive), **orders)
        else:
            await services.serve_dealer(menu=Menu.model_validate(orders.pop("menu")), **orders)


async def _serve_and_report(name: str, orders: dict[str, Any]) -> None:
    """`reports` is the folder for its metrics, if the room has any."""
    chores = [_keep_beating()]
    if reports := orders.pop("reports", None):
        from felt_house.exporter import keep_reporting

        chores.append(keep_reporting(name, Path(reports)))
    async with runtime.in_background(*chores):
        await _serve(name, orders)


def main(name: str) -> int:
    if not (line := sys.stdin.buffer.readline()):
        return 0
    lifeline = runtime.take_standard_input()
    start_lightly()
    orders = json.loads(line)
    import_logging_lightly()
    if name == "broker":  # fakeredis would load numpy, for commands that Felt does not offer
        sys.modules["numpy"] = None  # type: ignore[assignment]
    runtime.configure_logs(name, orders.pop("log_level"))
    work = _serve_and_report(name, orders)
    try:
        runtime.run(runtime.until_stopped(work, also=lambda: os.read(lifeline, 1)))
    except FeltError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        return GAVE_UP
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
