"""`felt admin`: the host's powers."""

import secrets
from typing import Annotated

from typer import Argument, Context, Typer

from felt.base.errors import BadInputError, printable
from felt.base.names import clean_name
from felt.messages.kinds import HostOrder, Power
from felt.storage.host_orders import send_order
from felt_cli.room_record import RoomRecord, on_room


def _player(name: str) -> str:
    try:
        return clean_name(name)
    except ValueError as error:
        raise BadInputError(f"That is no player's name: {error}.") from None


admin = Typer()
_Name = Annotated[str, Argument(metavar="NAME", callback=_player, help="The player.")]
_Chips = Annotated[int, Argument(metavar="N", min=1, max=10**12, help="How many chips.")]


@admin.command(help="Add chips to a player's balance.")
@on_room(writable=True, with_archive=False)
async def give(room: RoomRecord, name: _Name, chips: _Chips) -> None:
    await _order(room, "give", name, chips)


@admin.command("reset-key", help="Let the next key that joins with a name have it, chips and seat too.")
@admin.command("unban", help="Let a banned name join again.")
@admin.command("ban", help="Kick a player, and refuse their name from now on.")
@admin.command("kick", help="Free a player's seat, once any hand in play is settled.")
@on_room(writable=True, with_archive=False)
async def on_player(room: RoomRecord, context: Context, name: _Name) -> None:
    await _order(room, str(context.info_name), name, 0)


async def _order(room: RoomRecord, power: str, name: str, chips: int) -> None:
    order = HostOrder(xid=secrets.token_hex(8), power=Power(power), name=name, chips=chips)
    print(printable(await send_order(room.store, order)))
