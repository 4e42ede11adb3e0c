"""Replaying every table, and holding the ledger against what the tables say."""

from dataclasses import dataclass, field

from felt.games.events import Settled
from felt.streams import keys
from felt.streams.store import DeskState, Store, StoreDamagedError, read_heads
from felt.streams.table_logs import TableLog, read_listings
from felt.table.events import Bought, Joined, Left
from felt.table.replay import Replay, ReplayError
from felt_bank.bank import entry_for
from felt_bank.books import Books, BooksError
from felt_bank.ledger import HOUSE, LedgerEntry, Movement, read_ledger

_FROM_TABLES = (Movement.POSTED, Movement.SETTLED, Movement.LEFT)
_MAX_PROBLEMS = 100


@dataclass
class Audit:
    rounds: int = 0
    behind: int = 0  # events that the bank has yet to post
    problems: list[str] = field(default_factory=list)

    def report(self, problem: str) -> None:
        if len(self.problems) < _MAX_PROBLEMS:
            self.problems.append(problem)


async def audit(store: Store) -> Audit:
    """Safe on a running room: the bank is read first, so the tables are never behind it."""
    result = Audit()
    for desk in keys.DESKS:
        if reason := DeskState(await store.mapping(desk.state)).halted:
            result.report(f"The room has halted: {reason}.")
    feed_read = DeskState(await store.mapping(keys.BANK.state)).cursor(keys.FEED).number
    posted = await _check_ledger(store, result)
    listings, heads = await read_listings(store), await read_heads(store, keys.DEALER)
    bank_lags = feed_read < heads.get(keys.FEED, 0)
    for table in sorted(listings):
        log = TableLog(store, listings[table], heads.get(keys.table_log(table), 0))
        try:
            await _check_table(log, posted.pop(table, {}), bank_lags, result)
        except ReplayError as error:
            result.report(f"{table}: {error}.")
        except StoreDamagedError as error:
            result.report(str(error))
    for table in posted:
        result.report(f"The ledger has entries for {table}, which has no log.")
    return result


async def _check_ledger(store: Store, result: Audit) -> dict[str, dict[int, int]]:
    """Returns a digest of each entry that posts a table's event, by table and `seq`."""
    books, posted = Books(), dict[str, dict[int, int]]()
    try:
        async for number, entry in read_ledger(
            store, (await read_heads(store, keys.BANK)).get(keys.LEDGER, 0)
        ):
            try:
                books.apply(entry)
            except BooksError as error:
                result.report(f"Ledger entry {number} is wrong: {error}.")
            if entry.type in _FROM_TABLES:
                events = posted.setdefault(entry.table or "no table", {})
                if entry.seq in events:
                    result.report(f"Ledger entry {number} posts event {entry.seq} of {entry.table} again.")
                events[entry.seq or 0] = _digest(entry)
            elif any(account == HOUSE or account.startswith("seat:") for account in entry.postings):
                result.report(f"Ledger entry {number} moves a table's chips without an event.")
    except StoreDamagedError as error:
        result.report(str(error))
    return posted


async def _check_table(log: TableLog, posted: dict[int, int], bank_lags: bool, result: Audit) -> None:
    replay, newest_posted = Replay(), max(posted, default=0)
    names: dict[int, str] = {}
    async for event in log.events():
        replay.add(event)
        if isinstance(event, Joined):
            names[event.sitting] = event.name
        if not isinstance(event, Joined | Bought | Settled | Left):
            continue
        due = entry_for(event, log.table, names.get(event.sitting, ""))
        if due is None:
            continue
        if event.seq in posted:
            if posted.pop(event.seq) != _digest(due):
                result.report(f"{log.table}: the ledger posts event {event.seq} ({event.type}) wrongly.")
        elif bank_lags and event.seq > newest_posted:
            result.behind += 1
        else:
            result.report(f"{log.table}: event {event.seq} ({event.type}) is not in the ledger.")
    replay.finish(is_head=True)
    result.rounds += replay.rounds
    for seq in posted:
        result.report(f"{log.table}: the ledger posts event {seq}, which moved no chips.")


def _digest(entry: LedgerEntry) -> int:
    return hash((entry.type, entry.name, repr(sorted(entry.postings.items()))))
