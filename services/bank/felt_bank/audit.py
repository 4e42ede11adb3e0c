"""Replaying every table, and holding the ledger against what the tables say.

The ledger is read once, into a digest for each table of what was posted for it. Only where a table's own
events give another digest is the ledger read again, beside that table's log, to name the entries.
"""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from hashlib import sha256

from felt.audit.replay import Replay, ReplayError
from felt.engine.events import Bought, Joined, Left
from felt.engine.interface.events import Event
from felt.engine.tournament.standings import Standings
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage.archive.history import History
from felt.storage.lost_keys import check_nothing_is_lost
from felt.storage.store import Store, StoreDownError, read_heads, read_state, read_writers
from felt.storage.table_logs import TableLog, read_listings, read_logs
from felt.storage.tournaments import read_tournaments
from felt_bank.books import Books
from felt_bank.ledger import FROM_TABLES, HOUSE, POOL, LedgerEntry
from felt_bank.snapshot import as_fields, ledger_head, post, read_ledger, read_snapshot
from felt_bank.table_entries import MONEY_EVENTS, entry_for
from felt_bank.tournament_audit import TournamentAudit

_MAX_PROBLEMS = 100


@dataclass
class Audit:
    rounds: int = 0
    behind: int = 0  # events that the bank has yet to post
    problems: list[str] = field(default_factory=list)

    def report(self, problem: str) -> None:
        if len(self.problems) < _MAX_PROBLEMS:
            self.problems.append(problem)


class _Postings:
    """One table's entries, in order and in constant memory."""

    def __init__(self) -> None:
        self.newest = 0
        self.hash = sha256()

    def add(self, entry: LedgerEntry) -> None:
        self.newest = entry.seq or 0
        self.hash.update(_essence(entry))


def _essence(entry: LedgerEntry) -> bytes:
    return repr((entry.seq, entry.type.value, entry.name, sorted(entry.postings.items()))).encode()


async def audit(history: History) -> Audit:
    """Safe on a running room: the bank is read first, so the tables are never behind it."""
    store, result = history.store, Audit()
    for writer in await read_writers(store):
        if reason := (await read_state(store, writer)).halted:
            result.report(f"The room has halted: {reason}.")
    try:
        await check_nothing_is_lost(store)
    except StoreDamagedError as error:
        result.report(str(error))
    bank = await read_state(store, keys.BANK)
    posted: defaultdict[str, _Postings] = defaultdict(_Postings)
    try:
        head: int | None = await _check_ledger(history, posted, result)
    except StoreDamagedError as error:
        result.report(str(error))
        head = None
    standings, logs = await _read_standings(store, result), await _read_logs(history)
    tournaments = {log.tournament: TournamentAudit(log.tournament) for log in logs.values() if log.tournament}
    bank_lags = {
        shard: bank.cursor(shard.feed).number < (await read_heads(store, shard)).get(shard.feed, 0)
        for shard in set(map(keys.shard_of, logs))
    }
    for table, log in logs.items():
        postings = posted.pop(table, _Postings())
        last = postings.newest if bank_lags[keys.shard_of(table)] else log.head
        try:
            due, behind = await _replay(log, last, result, tournaments.get(log.tournament or ""))
            if head is not None:  # a ledger that cannot be read is one problem, and not one for each event
                result.behind += behind
                if due.hash.digest() != postings.hash.digest() and len(result.problems) < _MAX_PROBLEMS:
                    await _compare(log, last, _entries_of(history, table, head), result)
        except (ReplayError, StoreDamagedError) as error:
            result.report(f"{table}: {error}." if isinstance(error, ReplayError) else str(error))
            tournaments.pop(log.tournament or "", None)  # of which only a part can now be added up
    for table in posted:
        result.report(f"The ledger has entries for {table}, which has no log.")
    for name, tournament in tournaments.items():
        for problem in tournament.problems(standings.get(name)):
            result.report(problem)
    return result


async def _read_standings(store: Store, result: Audit) -> dict[str, Standings]:
    try:
        return await read_tournaments(store)
    except StoreDamagedError as error:
        result.report(str(error))
    except StoreDownError:
        # A Redis user that release one made may not read them, which matters only once there are some.
        if any(listing.tournament for listing in (await read_listings(store)).values()):
            raise
    return {}


async def _read_logs(history: History) -> dict[str, TableLog]:
    """Again if a table has opened meanwhile, since a tournament's player may have been moved to it."""
    while True:
        logs = await read_logs(history)
        listings = await read_listings(history.store)
        if all(table in logs for table, listing in listings.items() if listing.tournament):
            return logs


async def _check_ledger(history: History, posted: defaultdict[str, _Postings], result: Audit) -> int:
    """Returns the ledger's head."""
    try:
        snapshot = await read_snapshot(history.store)
    except StoreDamagedError as error:
        result.report(str(error))
        snapshot = None
    books, head = Books(), await ledger_head(history.store)
    if snapshot and snapshot.entry > head:
        result.report(f"The bank's snapshot is of entry {snapshot.entry}, but the ledger has only {head}.")
    async for number, entry in read_ledger(history, 1, head):
        try:
            post(books, number, entry)
        except StoreDamagedError as error:
            result.report(str(error))
        if entry.type in FROM_TABLES:
            postings = posted[entry.table or "no table"]
            if (entry.seq or 0) > postings.newest:
                postings.add(entry)
            else:
                result.report(
                    f"Ledger entry {number} posts event {entry.seq} of {entry.table} again, or out of order."
                )
        elif any(account == HOUSE or account.startswith(("seat:", POOL)) for account in entry.postings):
            result.report(f"Ledger entry {number} moves a table's chips without an event.")
        if snapshot and number == snapshot.entry and as_fields(books) != as_fields(snapshot.books):
            result.report(f"The bank's snapshot is not what the ledger's first {number} entries give.")
    return head


def _entry_due(event: Event, table: str, names: dict[int, str]) -> LedgerEntry | None:
    """What a table's next event must do to the ledger. It keeps in `names` those of the open sittings."""
    if not isinstance(event, MONEY_EVENTS):
        return None
    if isinstance(event, Joined):
        names[event.sitting] = event.name
    elif isinstance(event, Left):
        names.pop(event.sitting, None)
    return entry_for(event, table, names.get(event.sitting, "") if isinstance(event, Bought) else "")


async def _replay(
    log: TableLog, last: int, result: Audit, tournament: TournamentAudit | None
) -> tuple[_Postings, int]:
    """What is due for the events up to `last`, and how many entries are due for later ones."""
    replay, names, due, later = Replay(), dict[int, str](), _Postings(), 0
    async for page in log.pages():
        for event in page:
            replay.add(event)
            if tournament:
                tournament.add(log.table, event)
            if entry := _entry_due(event, log.table, names):
                if event.seq <= last:
                    due.add(entry)
                else:
                    later += 1
    replay.finish(is_head=True)
    result.rounds += replay.rounds
    return due, later


async def _entries_of(history: History, table: str, head: int) -> AsyncIterator[tuple[int, LedgerEntry]]:
    """With its event's `seq`, each entry that went into the table's digest."""
    newest = 0
    async for _, entry in read_ledger(history, 1, head):
        if entry.table == table and entry.type in FROM_TABLES and (entry.seq or 0) > newest:
            yield (newest := entry.seq or 0), entry


async def _compare(
    log: TableLog, last: int, entries: AsyncIterator[tuple[int, LedgerEntry]], result: Audit
) -> None:
    names, posted = dict[int, str](), await anext(entries, None)
    async for event in log.events(1, min(last, log.head)):
        due = _entry_due(event, log.table, names)
        if posted and posted[0] == event.seq:
            if due is None:
                result.report(f"{log.table}: the ledger posts event {event.seq}, which moved no chips.")
            elif _essence(due) != _essence(posted[1]):
                result.report(f"{log.table}: the ledger posts event {event.seq} ({event.type}) wrongly.")
            posted = await anext(entries, None)
        elif due:
            result.report(f"{log.table}: event {event.seq} ({event.type}) is not in the ledger.")
    while posted:
        result.report(f"{log.table}: the ledger posts event {posted[0]}, which the log does not have.")
        posted = await anext(entries, None)
