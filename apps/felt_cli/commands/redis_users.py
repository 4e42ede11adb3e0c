import secrets
from pathlib import Path
from typing import Annotated

from typer import Argument

from felt.base.errors import printable
from felt.base.files import write_private
from felt.storage.redis.location import read_password
from felt.storage.redis.users import USERS, acl_lines


def redis_users(folder: Annotated[Path, Argument(help="Where the passwords are kept.")]) -> None:
    folder, passwords = folder.absolute(), {}
    for user in USERS:
        # Each has a folder of its own, so that a container can be given one and not the others.
        path = folder / user / "password"
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (path.exists() and read_password(path)):
            write_private(path, secrets.token_hex(24) + "\n")
        passwords[user] = read_password(path)
    acl = folder / "redis" / "users.acl"
    acl.parent.mkdir(exist_ok=True)
    write_private(acl, acl_lines(passwords))
    acl.chmod(0o644)  # Redis runs as another user, and this holds only hashes
    print(printable(f"Start Redis with --aclfile {acl}"))
