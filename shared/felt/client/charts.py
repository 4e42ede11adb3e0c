"""Charts, kept in the user's cache folder. One that is missing or damaged is computed again."""

import hashlib
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from felt.base.files import write_private
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy import chart
from felt.games.blackjack.strategy.chart import Column

_VERSION = 1  # raise it with any change to what a column holds
_MAX_BYTES = 4096
_computing = threading.Lock()  # threads that want the same column compute it once


def column(rules: BlackjackRules, up: int) -> Column:
    """Each up card has a file of its own, so that a bot's first move waits for a tenth of a chart."""
    return _column(chart.playing_rules(rules), up)


@lru_cache(maxsize=640)
def _column(rules: BlackjackRules, up: int) -> Column:
    key = f"{_VERSION} {up} {rules.model_dump_json()}".encode()
    path = user_cache_path("felt", appauthor=False) / "charts" / _digest(key)
    if kept := _read(path, key):
        return kept
    with _computing:
        computed = chart.column(rules, up)
    body = msgspec.json.encode(computed)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_private(path, f"{_digest(key + body)} {body.decode()}")
    return computed


def _read(path: Path, key: bytes) -> Column | None:
    with suppress(OSError, msgspec.DecodeError), path.open("rb") as file:
        digest, _, body = file.read(_MAX_BYTES).partition(b" ")
        if digest == _digest(key + body).encode():
            return msgspec.json.decode(body, type=Column)
    return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
