import secrets
from random import SystemRandom

from felt.storage.lease import lift_halt
from felt_cli.room_record import RoomRecord, on_room
from felt_dealer.recovery import reshuffle_undealt


@on_room(writable=True, with_archive=False)
async def accept_loss(room: RoomRecord) -> None:
    store = room.store
    await lift_halt(
        store, secrets.token_hex(8), lambda batch: reshuffle_undealt(store, batch, SystemRandom())
    )
    print("The undealt cards of every shoe are shuffled again, and the room may be started.")
