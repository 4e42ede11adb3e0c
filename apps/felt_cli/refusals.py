"""The commands that a table refused. They changed nothing, so they are kept beside its log, not in it."""

from felt.base.errors import UNREADABLE, first_fault
from felt.base.limits import MAX_PAGE
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.messages.kinds import Refused, read_refused
from felt.storage.store import Store


async def read_refusals(store: Store, table: str) -> list[Refused]:
    """All that the table still keeps, oldest first."""
    key = keys.refusals(table)
    try:
        return [read_refused(entry.data) for entry in reversed(await store.newest(key, MAX_PAGE))]
    except UNREADABLE as error:
        raise StoreDamagedError(f"{key} holds something that is no refusal ({first_fault(error)}).") from None


def refusal_words(refused: Refused) -> str:
    amount = next((f" {n:,}" for n in (refused.to, refused.bet, refused.chips) if n is not None), "")
    more = f" {refused.left_out:,} more of theirs before it were not kept." if refused.left_out else ""
    tried = f"{refused.name} tries {refused.op}{amount} (id {refused.id})"
    return f"{tried}, and is refused as {refused.code}: {refused.message}{more}"
