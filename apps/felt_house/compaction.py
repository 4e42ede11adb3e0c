"""Having a private Redis shorten its append-only file, on time that nothing else wants.

Redis does that in a forked process, which takes a whole core. On two cores the room is then left with one,
and a busy room's moves wait ten times as long. If nobody asks, Redis does it later by itself.
"""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from felt.storage.redis.store import RedisStore
from felt.storage.store import StoreDownError

_LEAST_BYTES = 16 << 20
_LOOK_SECONDS = 1


async def compact_if_due(store: RedisStore, pid: int) -> None:
    """It is due once the file has doubled. After a failure, trying again is left to Redis."""
    lines = (await store.call("INFO", "persistence")).decode().splitlines()
    facts = dict(line.split(":", 1) for line in lines if ":" in line)
    size, base = (int(facts.get(name, 0)) for name in ("aof_current_size", "aof_base_size"))
    is_free = facts.get("aof_rewrite_in_progress") == "0" and facts.get("aof_last_bgrewrite_status") == "ok"
    if is_free and size > max(2 * base, _LEAST_BYTES):
        await store.call("BGREWRITEAOF")
        _demote_forks(pid)


def _demote_forks(pid: int) -> None:
    """`nice` is not enough: Linux wakes others on a busy core only if what runs there has this policy."""
    if sys.platform == "linux":
        with suppress(OSError):
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                os.sched_setscheduler(int(child), os.SCHED_IDLE, os.sched_param(0))


async def keep_compacting(url: str, pid: Callable[[], int]) -> NoReturn:
    async with RedisStore(url) as store:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            with suppress(StoreDownError):
                await compact_if_due(store, pid())
