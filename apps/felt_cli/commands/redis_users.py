"""`felt redis-users`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from felt.base.errors import printable
from felt_house.passwords import write_users


def redis_users(folder: Annotated[Path, Argument(help="Where the passwords are kept.")]) -> None:
    print(printable(f"Start Redis with --aclfile {write_users(folder.absolute())}"))
