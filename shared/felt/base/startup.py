"""What a process of ours does before its imports, to spend less on them."""

import gc
import os
import sys
from importlib import import_module


def start_lightly() -> None:
    gc.set_threshold(20_000)
    # Looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def import_logging_lightly() -> None:
    """structlog loads rich, pygments and attrs where it finds rich, for tracebacks that we never show."""
    if "rich" in sys.modules:
        return
    sys.modules["rich"] = None  # type: ignore[assignment]
    try:
        import_module("structlog")
    finally:
        del sys.modules["rich"]
