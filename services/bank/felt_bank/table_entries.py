"""What a table's events do to the ledger."""

from felt.engine.events import Bought, Joined, Left
from felt.engine.interface.events import Event, Settled
from felt.engine.tournament.events import Paid
from felt_bank.ledger import HOUSE, LedgerEntry, Movement, hold, pool, purse, stack

MONEY_EVENTS = (Joined, Bought, Settled, Left, Paid)


def entry_for(event: Event, table: str, name: str) -> LedgerEntry | None:
    """`name` is the player whose sitting it is, which a `bought` does not say."""
    if not isinstance(event, MONEY_EVENTS) or (transfer := _transfer(event)) is None:
        return None
    movement, postings = transfer
    return LedgerEntry(
        type=movement,
        at=event.at,
        name=name if isinstance(event, Bought) else event.name,
        postings=postings,
        sitting=None if isinstance(event, Paid) else event.sitting,
        id=event.id if isinstance(event, Bought) else None,
        table=table,
        round=event.round,
        seq=event.seq,
        tournament=None if isinstance(event, Bought) else event.tournament,
        why=event.why if isinstance(event, Paid) else None,
    )


def _transfer(event: Joined | Bought | Settled | Left | Paid) -> tuple[Movement, dict[str, int]] | None:
    """A tournament's own chips are in no account, so its hands and its moves between tables post nothing."""
    match event:
        case Joined(tournament=None):
            return Movement.POSTED, _between(hold(event.sitting, 0), stack(event.sitting), event.chips)
        case Joined(tournament=str(tournament), moved_from=None):
            return Movement.ENTERED, _between(hold(event.sitting, 0), pool(tournament), event.entry)
        case Bought():
            source = hold(event.sitting, event.id or 0)
            return Movement.POSTED, _between(source, stack(event.sitting), event.amount)
        case Settled(tournament=None) if event.net:
            return Movement.SETTLED, _between(HOUSE, stack(event.sitting), event.net)
        case Left(tournament=None):
            return Movement.LEFT, _between(stack(event.sitting), purse(event.name), event.chips)
        case Left(moved_to=None):
            return Movement.LEFT, {}
        case Paid():
            return Movement.PAID, _between(pool(event.tournament), purse(event.name), event.amount)
    return None


def _between(source: str, target: str, chips: int) -> dict[str, int]:
    return {source: -chips, target: chips}
