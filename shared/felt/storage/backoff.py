"""Waiting for a broker that is down."""

import asyncio

import structlog

_FIRST_SECONDS = 0.05
_LAST_SECONDS = 1.0

log = structlog.get_logger()


class Backoff:
    """Waits longer after each failure in a row. It warns once, and not of a broker that is starting."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._warned_of = ""

    async def failed(self, error: Exception) -> None:
        self._seconds = min(2 * self._seconds or _FIRST_SECONDS, _LAST_SECONDS)
        if self._seconds == _LAST_SECONDS and str(error) != self._warned_of:
            self._warned_of = str(error)
            log.warning("waiting for the broker", reason=self._warned_of)
        await asyncio.sleep(self._seconds)

    def succeeded(self) -> None:
        if self._warned_of:
            log.warning("the broker is back")
        self._seconds, self._warned_of = 0.0, ""
