"""`felt admin`: the host's powers."""

import secrets
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Typer

from felt.base.errors import BadInputError, printable
from felt.base.names import clean_name
from felt.messages.kinds import HostOrder, Power
from felt.storage.host_orders import send_order
from felt_cli import options
from felt_cli.room_record import RoomRecord, read_room

admin = Typer()
_Name = Annotated[str, Argument(metavar="NAME", help="The player.")]


@admin.command()
def give(
    name: _Name,
    chips: Annotated[int, Argument(metavar="N", min=1, max=10**12, help="How many chips.")],
    data: options.Data = None,
    redis: options.Redis = None,
    config: options.Config = None,
) -> None:
    """Add chips to a player's balance."""
    _order("give", name, chips, data, redis, config)


@admin.command("reset-key", help="Let the next key that joins with a name have it, chips and seat too.")
@admin.command("unban", help="Let a banned name join again.")
@admin.command("ban", help="Kick a player, and refuse their name from now on.")
@admin.command("kick", help="Free a player's seat, once any hand in play is settled.")
def on_player(
    context: Context,
    name: _Name,
    data: options.Data = None,
    redis: options.Redis = None,
    config: options.Config = None,
) -> None:
    _order(str(context.info_name), name, 0, data, redis, config)


def _order(
    power: str, name: str, chips: int, data: Path | None, redis: str | None, config: Path | None
) -> None:
    try:
        order = HostOrder(xid=secrets.token_hex(8), power=Power(power), name=clean_name(name), chips=chips)
    except ValueError as error:
        raise BadInputError(f"That is no player's name: {error}.") from None

    async def send(room: RoomRecord) -> None:
        print(printable(await send_order(room.store, order)))

    read_room(config, data, redis, send, writable=True)
