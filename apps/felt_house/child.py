"""What a room's child process runs. Its name is its argument, and its orders are a line on standard input."""

import asyncio
import json
import os
import socket
import sys
import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NoReturn

from felt import runtime
from felt.errors import FeltError
from felt.startup import start_lightly
from felt_house.pulse import keep_beating

GAVE_UP = 3  # the exit status of a child that must not be restarted; its standard output says why

# Libraries load these whenever they are installed, for features that no child uses. It starts sooner
# without them.
_UNUSED = {"broker": ("rich", "numpy"), **dict.fromkeys(("dealer", "bank", "edge", "archiver"), ("rich",))}


def _halt(error: OSError) -> NoReturn:
    """Nothing may be answered now. A restart forgets what the disk did not take."""
    import structlog

    try:
        structlog.get_logger().error("the journal cannot be written", reason=error.strerror)
    finally:
        os._exit(1)


async def _serve_broker(journal: str, port: int, passwords: dict[str, str]) -> None:
    from felt.streams.embedded.engine import Engine
    from felt.streams.embedded.journal import Journal
    from felt.streams.embedded.server import EmbeddedServer

    try:
        server = EmbeddedServer(port, Engine(Journal(Path(journal)), _halt), passwords)
    except OSError as error:
        _halt(error)
    # Every answered write is on disk, so there is nothing to do at the end but to stop.
    threading.Thread(target=server.serve_forever, args=(3600,), daemon=True).start()
    await asyncio.Event().wait()


async def _serve_web(
    fd: int | None,
    bind: str,
    web_port: int,
    host: str,
    port: int,
    keys: str,
    limits: dict[str, Any],
    advertise: str | None,
) -> None:
    from felt.client.keyring import Keyring
    from felt.protocol.door import Limits
    from felt_web.listening import listen
    from felt_web.server import serve_web

    listener = listen(bind, web_port) if fd is None else socket.socket(fileno=fd)
    await serve_web(listener, host, port, Keyring(Path(keys)), Limits(**limits), advertise=advertise)


async def _serve_archiver(url: str, folder: str, keep_events: int) -> None:
    from felt.streams.archive.archiver import keep_archiving

    await keep_archiving(url, Path(folder), keep_events)


_WITHOUT_GAMES: dict[str, Callable[..., Awaitable[None]]] = {
    "broker": _serve_broker,
    "web": _serve_web,
    "archiver": _serve_archiver,
}


async def _serve(name: str, orders: dict[str, Any]) -> None:
    if name in _WITHOUT_GAMES:
        await _WITHOUT_GAMES[name](**orders)
        return
    from felt.protocol.door import Door
    from felt.table.menu import Menu
    from felt_house import services

    match name.partition("-")[0]:
        case "dealer":
            await services.serve_dealer(menu=Menu.model_validate(orders.pop("menu")), **orders)
        case "bank":
            await services.serve_bank(**orders)
        case "edge":
            await services.serve_edge(door=Door(**orders.pop("door")), **orders)


async def _serve_and_report(name: str, orders: dict[str, Any]) -> None:
    """`reports` is the folder for its metrics, if the room has any."""
    chores = [asyncio.create_task(keep_beating())]
    if reports := orders.pop("reports", None):
        from felt_house.exporter import keep_reporting

        chores.append(asyncio.create_task(keep_reporting(name, Path(reports))))
    try:
        await _serve(name, orders)
    finally:
        for chore in chores:
            chore.cancel()


def main(name: str) -> int:
    if not (line := sys.stdin.buffer.readline()):
        return 0
    lifeline = runtime.take_standard_input()
    start_lightly()
    orders = json.loads(line)
    sys.modules.update(dict.fromkeys(_UNUSED.get(name, ())))  # type: ignore[arg-type]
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
