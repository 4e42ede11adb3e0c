"""A live table's shoe, and what the vault keeps of it."""

from collections.abc import Sequence
from random import Random
from typing import Annotated

from msgspec import Meta

from felt.base.records import Record, encode, reader
from felt.cards import Card
from felt.cards.provable import ProvableShoe
from felt.engine.commands import ShuffledUndealt
from felt.engine.events import CardSource, Shuffled
from felt.engine.interface.events import Event
from felt.engine.state import TableState
from felt.engine.table import Table
from felt.messages.batch import StoreDamagedError


class _Secret(Record):
    """`order` is kept only where it does not follow from the `secret` and the log."""

    shoe: int
    secret: Annotated[str, Meta(pattern=r"^([0-9a-f]{2})+\Z")] | None = None
    order: Sequence[Card] = ()


_read_secret = reader(_Secret)


def secret_of(state: TableState, shoe: ProvableShoe) -> bytes:
    """What the vault must hold after a `shuffled` event."""
    return encode(
        _Secret(shoe=state.shoe.number, secret=shoe.secret, order=() if shoe.is_derived else shoe.order)
    )


def restore_table(
    last_round: Sequence[Event], stored: bytes | None, chance: Random
) -> tuple[Table, ProvableShoe]:
    """A table that has never had players enough for a shoe has nothing `stored`."""
    shoe = ProvableShoe(chance)
    table = Table.restore(last_round, shoe)
    state, kept = table.state, _read_secret(stored) if stored else _Secret(shoe=0)
    if not state.shoe.size:
        return table, shoe
    provable = state.shoe.proof or state.shoe.commitment
    derived = provable and not state.shoe.reshuffled
    due = state.shoe.number, bool(provable), 0 if derived else state.shoe.size
    if (kept.shoe, bool(kept.secret), len(kept.order)) != due:
        raise StoreDamagedError(
            f"The vault of {state.name} does not hold the shoe that its log is dealt from."
        )
    refills = _refills(last_round) if derived else []
    shoe.resume(kept.secret, state.shoe.size - sum(refill.cards for refill in refills), kept.order)
    if derived and state.shoe.proof:
        shoe.stir(state.shoe.proof.mix)
    for refill in refills:
        shoe.extend(state.rules.shuffler(), refill.cards if refill.source is CardSource.DISCARDS else 0)
    return table, shoe


def _refills(last_round: Sequence[Event]) -> list[Shuffled]:
    """A shoe that was refilled is spent, so all its refills are in its last round."""
    sources = CardSource.DISCARDS, CardSource.FRESH_DECK
    return [event for event in last_round if isinstance(event, Shuffled) and event.source in sources]


def shuffle_undealt(table: Table, shoe: ProvableShoe, at: int) -> list[Event]:
    """Returns the events that say so."""
    state = table.state
    if not state.shoe.size:
        return []
    if state.shoe.commitment:
        shoe.stir(state.shoe.commitment.sealed().mix)
    shoe.shuffle_undealt(state.rules.shuffler(), state.shoe.position)
    return table.handle(ShuffledUndealt(), at)
