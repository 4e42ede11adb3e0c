from typing import Annotated

from typer import Option

from felt.base.errors import FeltError
from felt.storage.redis.users import GROUPS, READER
from felt_cli import options
from felt_cli.settings import Settings, load
from felt_house.folder import DataFolder


def redis_url(
    data: options.Data = None,
    config: options.Config = None,
    groups: Annotated[
        bool, Option("--groups", help="For the user who may also keep consumer groups.")
    ] = False,
) -> None:
    print(reader_url(load(config, data=data), GROUPS if groups else READER))


def reader_url(settings: Settings, user: str = READER) -> str:
    folder = DataFolder(settings.folder)
    if (note := folder.read_note()) is None:
        raise FeltError(
            f"{folder.path} holds no room; give its folder with --data. "
            "For a Redis of your own, 'felt redis-users' makes the users."
        )
    if folder.try_lock():
        folder.unlock()
        raise FeltError(f"The room in {folder.path} is not running; start it with 'felt up'.")
    return note.url_of(user)
