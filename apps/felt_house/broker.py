"""A data folder's private broker: a real Redis or Valkey where there is one, and else the embedded one."""

import asyncio
import shutil
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from pathlib import Path

from felt.base.errors import FeltError
from felt.base.files import write_private
from felt.storage.redis.store import RedisStore
from felt.storage.redis.users import acl_lines
from felt.storage.store import StoreDownError
from felt_house.child import BEAT_SECONDS
from felt_house.folder import BrokerKind, BrokerNote, DataFolder
from felt_house.processes import Child

_POLL_SECONDS = 0.03
_LOCK_WAIT_SECONDS = 30
_LAST_BROKER_LOOKS = 100
# The embedded broker's threads turn over large blocks. By default glibc keeps ever more of them.
_THRIFTY_HEAP = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "131072"}

# Redis does not watch its standard input, so a shell beside it does, and ends their process group.
_WATCHED = 'exec 3<&0; (read -r _ <&3; kill 0) >/dev/null 2>&1 & exec "$0" redis.conf 3<&-'

_REDIS_CONF = """\
# Felt writes this file at each start.
bind 127.0.0.1
port {note.port}
appendonly yes
appendfsync always
auto-aof-rewrite-percentage 300
hash-max-listpack-entries 32
maxmemory-policy noeviction
save ""
logfile redis.log
loglevel warning
"""


def redis_program() -> str | None:
    return None if sys.platform == "win32" else shutil.which("redis-server") or shutil.which("valkey-server")


async def start_broker(
    folder: DataFolder, wanted: BrokerKind | None, log_level: str
) -> tuple[Child, BrokerNote]:
    """The caller holds the folder's lock. The broker may not answer yet."""
    program = redis_program()
    note = folder.read_note() or BrokerNote(
        broker=wanted or (BrokerKind.REDIS if program else BrokerKind.EMBEDDED)
    )
    if wanted not in (None, note.broker):
        raise FeltError(
            f"{folder.path} holds a room on the {note.broker} broker; drop --broker, or use another --data."
        )
    if note.broker is BrokerKind.REDIS and not program:
        raise FeltError(
            f"The room in {folder.path} needs redis-server or valkey-server; put one on the PATH, "
            "or start another room with --data."
        )
    # A copy of a folder names the port of the original, whose broker may be running or about to start.
    inode = folder.path.stat().st_ino
    last_port = note.port if note.inode == inode else 0
    if last_port:
        await _wait_for_last_broker(note, folder)
    with ExitStack() as stack:
        note = note.model_copy(update={"port": _reserve_socket(last_port, stack), "inode": inode})
        folder.write_note(note)
        broker = _start(note, folder, program, log_level)
        broker.at_stop.push(stack.pop_all())
    return broker, note


def _start(note: BrokerNote, folder: DataFolder, program: str | None, log_level: str) -> Child:
    if note.broker is BrokerKind.EMBEDDED:
        orders = {"journal": str(folder.journal), "port": note.port, "passwords": note.passwords}
        return Child.of_felt("broker", _THRIFTY_HEAP, log_level=log_level, **orders)
    folder.redis.mkdir(mode=0o700, exist_ok=True)
    write_private(folder.redis / "redis.conf", _REDIS_CONF.format(note=note) + acl_lines(note.passwords))
    return Child("broker", ["/bin/sh", "-c", _WATCHED, str(Path(program or "").absolute())], cwd=folder.redis)


async def _wait_for_last_broker(note: BrokerNote, folder: DataFolder) -> None:
    """A room that was killed gives up the lock just before its broker ends; two must never share a folder."""
    for _ in range(_LAST_BROKER_LOOKS):
        if not await _answers(note.url):
            return
        await asyncio.sleep(0.1)
    raise FeltError(f"An earlier broker for {folder.path} still runs on TCP port {note.port}; stop it.")


async def _answers(url: str) -> bool:
    async with RedisStore(url) as store:
        try:
            await store.ping()
        except StoreDownError:
            return False
    return True


def _reserve_socket(preferred: int, stack: ExitStack) -> int:
    """The same as last time where that is free, so that `felt redis-url` stays the same.

    Linux lets the broker listen beside a socket that is only bound, and meanwhile picks that port for nobody.
    """
    holder = stack.enter_context(socket.socket())
    if sys.platform != "win32":  # there it would let two servers share the port
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        holder.bind(("127.0.0.1", preferred))
    except OSError:
        holder.bind(("127.0.0.1", 0))
    port = int(holder.getsockname()[1])
    if sys.platform != "linux":
        holder.close()
    return port


async def keep_pinging(url: str, redis: Child) -> None:
    """Redis gives no beat of its own, so its answers stand for one."""
    async with RedisStore(url) as store:
        while True:
            with suppress(StoreDownError):
                await store.ping()
                redis.note_beat()
            await asyncio.sleep(BEAT_SECONDS)


async def wait_for_broker(url: str, check: Callable[[], None]) -> None:
    """For as long as it lives: a long history takes a while to load."""
    while not await _answers(url):
        check()
        await asyncio.sleep(_POLL_SECONDS)


@asynccontextmanager
async def own_broker(folder: DataFolder, wanted: BrokerKind | None) -> AsyncIterator[BrokerNote]:
    """Run the broker of a folder whose lock the caller holds, and then give up the lock."""
    async with AsyncExitStack() as stack:
        stack.callback(folder.unlock)
        broker, note = await start_broker(folder, wanted, "warning")
        stack.push_async_callback(broker.stop)
        await wait_for_broker(note.reader_url, broker.check_started)
        yield note


@asynccontextmanager
async def folder_broker(data: Path) -> AsyncIterator[tuple[BrokerNote, bool]]:
    """How to reach a folder's broker, and whether its room runs. A stopped room's broker runs meanwhile."""
    folder = DataFolder(data)
    if folder.read_note() is None:
        raise FeltError(f"{folder.path} holds no room; start one with 'felt up', or give --data or --redis.")
    if await folder.wait_for_lock(_LOCK_WAIT_SECONDS):
        async with own_broker(folder, None) as note:
            yield note, False
    elif folder.room_is_running and (running := folder.read_note()):
        yield running, True
    else:
        raise FeltError(f"Another felt command is using {folder.path}; let it finish.")
