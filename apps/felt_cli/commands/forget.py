from typing import Annotated

from typer import Argument, Option

from felt.base.errors import FeltError, printable, shown
from felt.client.known_rooms import KnownRooms


def forget(
    host: Annotated[str, Argument(help="The room's machine, as you named it to join.")],
    port: Annotated[
        int | None, Option(metavar="N", min=1, max=65535, help="Only the room on this port; by default all.")
    ] = None,
) -> None:
    name, _, digits = host.strip().partition(":")
    if digits.isascii() and digits.isdecimal() and len(digits) <= 5:
        host, port = name, port or int(digits)
    known = KnownRooms()
    if not (gone := known.forget(host, port)):
        listed = ", ".join("{}:{}".format(*place) for place in known.places()[:30])
        where = shown(f"{host}:{port}" if port else host)
        raise FeltError(f"No room is known at {where}; {known.path} holds {listed or 'none'}.")
    for place in gone:
        print(
            printable("The room at {}:{} is forgotten; its next fingerprint will be accepted.".format(*place))
        )
