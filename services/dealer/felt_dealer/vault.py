"""A live table's shoe, and what the vault keeps of it."""

from collections.abc import Sequence
from random import Random

from felt.cards import Card
from felt.cards.shoe import ShuffledShoe
from felt.games.events import Event
from felt.records import Record, encode, reader
from felt.streams.store import StoreDamagedError
from felt.table.state import TableState
from felt.table.table import Table

LiveShoe = ShuffledShoe


class _Secret(Record):
    shoe: int
    order: list[Card]


_read_secret = reader(_Secret)


def new_shoe(chance: Random) -> LiveShoe:
    return ShuffledShoe(chance)


def secret_of(state: TableState, shoe: LiveShoe) -> bytes:
    """What the vault must hold after a `shuffled` event."""
    return encode(_Secret(shoe=state.shoe, order=shoe.order))


def restore_table(last_round: Sequence[Event], stored: bytes, chance: Random) -> tuple[Table, LiveShoe]:
    secret = _read_secret(stored)
    shoe = ShuffledShoe(chance, secret.order)
    table = Table.restore(last_round, shoe)
    if (secret.shoe, len(secret.order)) != (table.state.shoe, table.state.shoe_size):
        raise StoreDamagedError(
            f"The vault of {table.state.name} does not hold the shoe that its log is dealt from."
        )
    return table, shoe


def shuffle_undealt(table: Table, shoe: LiveShoe, chance: Random, at: int) -> list[Event]:
    """Returns the events that say so."""
    position = table.state.shoe_position
    shoe.order[position:] = table.state.rules.shuffler().shuffled(shoe.order[position:], chance)
    return []
