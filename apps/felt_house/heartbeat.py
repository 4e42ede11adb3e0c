"""Telling a frozen child from one at work. One at work gives a beat every second."""

import asyncio
import os
from contextlib import suppress

BEAT = b"\0"  # on the child's standard output
BEAT_SECONDS = 1
FROZEN_SECONDS = 15


async def keep_beating() -> None:
    """On the event loop that does the child's work, so the first beat comes once that has loaded its data."""
    with suppress(OSError):  # the parent has gone, so the child is about to stop
        while True:
            os.write(1, BEAT)
            await asyncio.sleep(BEAT_SECONDS)
