"""Games' charts, kept in the user's cache folder. One that is missing or damaged is computed again."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress

import msgspec
from platformdirs import user_cache_path

from felt.base.files import write_private

_MAX_BYTES = 4096
_computing = threading.Lock()  # threads that want the same result compute it once


def on_disk(key: str, kind: type, compute: Callable[[], object]) -> object:
    path = user_cache_path("felt", appauthor=False) / "charts" / _digest(key)
    with suppress(OSError, ValueError), path.open("rb") as file:
        digest, _, body = file.read(_MAX_BYTES).decode().partition(" ")
        if digest == _digest(key + body):
            return msgspec.json.decode(body, type=kind)
    with _computing:
        computed = compute()
    body = msgspec.json.encode(computed).decode()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_private(path, f"{_digest(key + body)} {body}")
    return computed


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
