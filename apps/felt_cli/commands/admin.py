"""`felt admin`: the host's powers."""

import secrets
from typing import Annotated

from typer import Argument, Context, Option, Typer

from felt.base.errors import BadInputError, printable
from felt.base.names import clean_name
from felt.engine.tournament.events import Division
from felt.messages.kinds import HostOrder, Power
from felt.storage.host_orders import send_order
from felt_cli import tournament_orders
from felt_cli.room_record import RoomRecord, on_room


def _player(name: str) -> str:
    try:
        return clean_name(name)
    except ValueError as error:
        raise BadInputError(f"That is no player's name: {error}.") from None


admin = Typer()
_Name = Annotated[str, Argument(metavar="NAME", callback=_player, help="The player.")]
_Chips = Annotated[int, Argument(metavar="N", min=1, max=10**12, help="How many chips.")]
_Table = Annotated[
    str | None, Option(metavar="NAME", help="Only this table or tournament; by default the whole room.")
]
_Tournament = Annotated[
    str | None, Argument(metavar="[TOURNAMENT]", help="Needed only if there are several.")
]
_Divide = Annotated[
    Division | None,
    Option(
        help="The pool goes by the stacks, in equal shares to those still in, or back to all who entered."
    ),
]


@admin.command("take", help="Take chips from a player's balance, to undo a slip.")
@admin.command("give", help="Add chips to a player's balance, even before they have joined.")
@on_room(writable=True, with_archive=False)
async def on_chips(room: RoomRecord, context: Context, name: _Name, chips: _Chips) -> None:
    await _order(room, context, name, chips)


@admin.command("reset-key", help="Let the next key that joins with a name have it, chips and seat too.")
@admin.command("unban", help="Let a banned name join again.")
@admin.command("ban", help="Kick a player, and refuse their name from now on.")
@admin.command("kick", help="Free a player's seat, once any hand in play is settled.")
@on_room(writable=True, with_archive=False)
async def on_player(room: RoomRecord, context: Context, name: _Name) -> None:
    await _order(room, context, name)


@admin.command("resume", help="Deal again after a pause.")
@admin.command("pause", help="Deal no new round until 'resume'. A round in play is finished.")
@on_room(writable=True, with_archive=False)
async def on_tables(room: RoomRecord, context: Context, table: _Table = None) -> None:
    # Reading the log names a mistake; the bank knows no tables.
    tournament = None if table is None else (await room.log(table)).tournament
    await _order(room, context, table=tournament or table)
    if tournament:
        print("That goes for all of the tournament's tables, and for its clock.")


@admin.command("start", help="Start a tournament with those who have entered.")
@on_room(writable=True, with_archive=False)
async def start(room: RoomRecord, tournament: _Tournament = None) -> None:
    print(printable(await tournament_orders.start(room.store, tournament)))


@admin.command("call-off", help="End a tournament, and divide its pool. Before the start, all are refunded.")
@on_room(writable=True, with_archive=False)
async def call_off(room: RoomRecord, tournament: _Tournament = None, divide: _Divide = None) -> None:
    print(printable(await tournament_orders.call_off(room.store, tournament, divide)))


async def _order(
    room: RoomRecord, context: Context, name: str = "", chips: int = 0, table: str | None = None
) -> None:
    power = Power(str(context.info_name))
    order = HostOrder(xid=secrets.token_hex(8), power=power, name=name, chips=chips, table=table)
    print(printable(await send_order(room.store, order)))
