from typing import Annotated

from msgspec import json
from typer import Argument

from felt.base.errors import FeltError, unknown
from felt_cli import options
from felt_cli.settings import load
from felt_house.folder import DataFolder


def pid(
    part: Annotated[str, Argument(help="dealer, bank, edge, web, broker, or the room that restarts them.")],
    data: options.Data = None,
    config: options.Config = None,
) -> None:
    """To see what a crash does: kill -9 $(felt pid dealer)"""
    folder = DataFolder(load(config, data=data).folder)
    # A room that was killed leaves its ids behind, and other programs may have them by now. Taking the lock
    # succeeds only then, and clears them.
    if folder.room_is_running and folder.try_lock():
        folder.unlock()
    if not folder.room_is_running:
        raise FeltError(f"No room is running in {folder.path}; start one with 'felt up', or give --data.")
    pids = json.decode((folder.path / "running.json").read_bytes(), type=dict[str, int])
    if part not in pids:
        raise unknown("running part", part, pids)
    print(pids[part])
