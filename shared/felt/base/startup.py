"""What a process of ours does before its imports, to spend less on them."""

import gc
import os


def start_lightly() -> None:
    gc.set_threshold(20_000)
    # Looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
