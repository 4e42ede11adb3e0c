"""The ledger's entries. Each one's postings sum to zero."""

from collections.abc import Callable
from enum import StrEnum

from felt.base.records import Record, reader
from felt.messages.kinds import Refusal

MINT, HOUSE = "mint", "house"
POOL = "pool:"


def purse(name: str) -> str:
    """A player's chips away from any table."""
    return f"player:{name}"


def hold(sitting: int, command_id: int) -> str:
    """Chips on their way to a table. A buy-in has the command id 0."""
    return f"held:{sitting}:{command_id}"


def stack(sitting: int) -> str:
    return f"seat:{sitting}"


def pool(tournament: str) -> str:
    """A tournament's entries, until they are paid out."""
    return f"{POOL}{tournament}"


def may_be_overdrawn(account: str) -> bool:
    """A dealer's commit is posted table by table, so a pool may pay at one just before another's entry."""
    return account in (MINT, HOUSE) or account.startswith(POOL)


class Movement(StrEnum):
    OPENED = "opened"  # mint to purse
    REFILLED = "refilled"  # mint to purse
    RESERVED = "reserved"  # purse to hold
    POSTED = "posted"  # hold to stack
    VOIDED = "voided"  # hold to purse
    RETURNED = "returned"  # hold to purse: the part of a top-up for which the round left no room
    SETTLED = "settled"  # between house and stack
    LEFT = "left"  # stack to purse; from a tournament it moves nothing
    ENTERED = "entered"  # hold to pool
    PAID = "paid"  # pool to purse, with no sitting
    REKEYED = "rekeyed"  # moves nothing: a name that has no key passes to a key, or to another address
    RESUMED = "resumed"  # moves nothing, but lets the bank recognise a late copy of that join
    # The host's doing. Only the first two move chips.
    GIVEN = "given"  # mint to purse
    TAKEN = "taken"  # purse to mint
    KICKED = "kicked"
    BANNED = "banned"
    UNBANNED = "unbanned"
    RESET = "reset"  # the next key to join with the name has it
    PAUSED = "paused"  # a table, or with none named the room; these four have no player's name
    UNPAUSED = "unpaused"
    STARTED = "started"  # a tournament
    CALLED_OFF = "called_off"


FROM_TABLES = frozenset({Movement.POSTED, Movement.SETTLED, Movement.LEFT, Movement.ENTERED, Movement.PAID})
ON_PLAYERS = frozenset(
    {Movement.GIVEN, Movement.TAKEN, Movement.KICKED, Movement.BANNED, Movement.UNBANNED, Movement.RESET}
)
BY_HOST = ON_PLAYERS | {Movement.PAUSED, Movement.UNPAUSED, Movement.STARTED, Movement.CALLED_OFF}


class LedgerEntry(Record):
    """`table`, `round` and `seq` name the table's event that this entry posts, where there is one."""

    type: Movement
    at: int
    name: str
    postings: dict[str, int]
    sitting: int | None = None
    id: int | None = None
    table: str | None = None
    round: int | None = None
    seq: int | None = None
    xid: str | None = None
    key_hash: str | None = None
    refusal: Refusal | None = None
    shard: int = 0  # where a sitting begins
    rathole_seconds: int = 0  # these two are of the terms on which it begins
    own: bool = False
    tournament: str | None = None
    why: str | None = None  # a payment's reason, or the division of a tournament that is called off


read_entry: Callable[[bytes], LedgerEntry] = reader(LedgerEntry)
