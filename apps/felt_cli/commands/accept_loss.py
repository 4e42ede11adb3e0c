"""`felt accept-loss`."""

import secrets
from random import SystemRandom

from felt.storage.lease import lift_halt
from felt_cli import options
from felt_cli.room_record import RoomRecord, read_room
from felt_dealer.recovery import reshuffle_undealt


def accept_loss(
    data: options.Data = None, redis: options.Redis = None, config: options.Config = None
) -> None:
    read_room(config, data, redis, _accept, writable=True)


async def _accept(room: RoomRecord) -> None:
    store = room.store
    await lift_halt(
        store, secrets.token_hex(8), lambda batch: reshuffle_undealt(store, batch, SystemRandom())
    )
    print("The undealt cards of every shoe are shuffled again, and the room may be started.")
