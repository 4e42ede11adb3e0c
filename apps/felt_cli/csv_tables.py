"""A room's history as four tables: rounds, moves, results and the ledger.

The ledger's length is read first, and each log is then taken as far as that ledger has posted it. So the
tables agree with one another even while the room runs, or while its bank is behind.
"""

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import json

from felt.base.errors import FeltError, printable, unknown
from felt.base.names import fold_name
from felt.base.records import encode
from felt.engine.events import Joined, RoundOpened
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.engine.views import view
from felt.storage.table_logs import TableLog
from felt_bank.ledger import FROM_TABLES, LedgerEntry
from felt_bank.snapshot import ledger_head, read_books, read_ledger
from felt_bank.table_entries import entry_for
from felt_cli.csv_files import Row, csv_files
from felt_cli.room_record import RoomRecord

# The column for each kind of the ledger's accounts.
_ACCOUNTS = {
    "player": "balance",
    "held": "held",
    "seat": "stack",
    "house": "house",
    "mint": "mint",
    "pool": "pool",
}
_BALANCES = " ".join(_ACCOUNTS.values())
_OF_A_SEAT = "time table round seq game rules seat name bot"
COLUMNS = {
    "rounds": "time table round seq game rules seconds players names moves house tournament".split(),  # noqa: SIM905
    "moves": f"{_OF_A_SEAT} street action amount to_amount seconds timed_out details tournament".split(),
    "results": f"{_OF_A_SEAT} sitting net chips details tournament tournament_net".split(),
    "ledger": f"time entry type name table round seq sitting net {_BALANCES} tournament".split(),
}
# An event's fields that stay out of `details`: those that have columns, and the number of its command.
_NO_DETAILS = {"type", "at", "id", "to", *COLUMNS["moves"], *COLUMNS["results"]} - {"street", "seconds"}

_Adders = Mapping[str, Callable[[Row], None]]


async def write_csv_tables(room: RoomRecord, out: Path, table: str | None, viewer: str | None = None) -> None:
    """Of one table, or of all. With a player's name as `viewer`, only that player's rows."""
    if viewer is not None:
        viewer = await _account_name(room, viewer)
    head = await ledger_head(room.store)
    logs = [await room.log(table)] if table is not None else list((await room.logs()).values())
    size = head + sum(log.head for log in logs)
    with csv_files(out, COLUMNS) as add, room.progress("Exporting", size):
        posted: Counter[str] = Counter()  # for each table, the last of its events that the ledger has
        async for number, entry in read_ledger(room.history, 1, head):
            if entry.table and entry.type in FROM_TABLES:
                posted[entry.table] = max(posted[entry.table], entry.seq or 0)
            if table in (None, entry.table) and viewer in (None, entry.name):
                add["ledger"](_ledger_row(number, entry))
        whole = [await _write_log(log, posted[log.table], viewer, add) for log in logs]
    print(printable(f"Wrote rounds.csv, moves.csv, results.csv and ledger.csv in {out}."))
    if not all(whole):
        print("The newest play is left out, since the bank had yet to post it.", file=sys.stderr)


async def _account_name(room: RoomRecord, name: str) -> str:
    accounts = (await read_books(room.history)).books.accounts
    if fold_name(name) not in accounts:
        raise FeltError(str(unknown("account", name, (account.name for account in accounts.values()))))
    return accounts[fold_name(name)].name


def _ledger_row(number: int, entry: LedgerEntry) -> Row:
    changes = dict.fromkeys(_ACCOUNTS.values(), 0)
    for account, chips in entry.postings.items():
        changes[_ACCOUNTS[account.partition(":")[0]]] += chips
    facts = {field: getattr(entry, field) for field in ("type", "name", "table", "round", "seq", "sitting")}
    facts |= {"time": entry.at, "entry": number, "tournament": entry.tournament}
    return {"net": -changes["house"], **facts, **changes}


async def _write_log(log: TableLog, posted: int, viewer: str | None, add: _Adders) -> bool:
    """Returns whether the ledger had all of it."""
    current = None
    async for page in log.pages():
        for event in page:
            if isinstance(event, RoundOpened):
                if current:
                    current.write(add)
                current = _Round(log, event, viewer)
            elif current and event.seq > posted and _moves_chips(event):
                # The round's pushes are in no ledger, but belong with the results that are left out.
                current.results = [result for result in current.results if result.seq <= posted]
                current.write(add)
                return False
            elif current:
                current.take(event)
    if current:
        current.write(add)
    return True


def _moves_chips(event: Event) -> bool:
    return isinstance(event, Joined | Settled) and entry_for(event, "", "") is not None


class _Round:
    """One round's rows, which are written only if it has results."""

    def __init__(self, log: TableLog, opened: RoundOpened, viewer: str | None) -> None:
        self._opened, self._viewer = opened, viewer
        self._place: Row = {
            "table": log.table,
            "round": opened.round,
            "game": log.game,
            "rules": opened.rules,
            "tournament": log.tournament,
        }
        self._players = {seated.seat: (seated.name, seated.bot) for seated in opened.seats}
        self._dealt_at = self._asked_at = opened.at
        self._street = "preflop" if log.game in ("holdem", "omaha") else None
        self._moves: list[Row] = []
        self.results: list[Settled] = []

    def take(self, event: Event) -> None:
        if isinstance(event, Turn):
            self._asked_at = event.at
        elif isinstance(event, Moved):
            self._moves.append(self._move_row(event))
        elif isinstance(event, Settled):
            self.results.append(event)
        elif isinstance(event, Joined) and all(result.seat != event.seat for result in self.results):
            self._players[event.seat] = event.name, event.bot
        elif isinstance(event, Dealt):
            self._dealt_at = event.at
        elif self._street and event.type == "turned":
            self._street = getattr(event, "street")  # noqa: B009

    def _seat_row(self, event: Moved | Settled) -> Row:
        name, bot = self._players[event.seat]
        fields = json.decode(encode(view(event, self._viewer)))
        details = {field: value for field, value in fields.items() if field not in _NO_DETAILS}
        facts: Row = {"time": event.at, "seq": event.seq, "seat": event.seat, "name": name, "bot": bot}
        return {**self._place, **facts, "details": encode(details).decode()}

    def _move_row(self, event: Moved) -> Row:
        seen = view(event, self._viewer)
        return {
            **self._seat_row(event),
            "street": self._street,
            "action": event.action,
            "amount": getattr(seen, "amount", None),
            "to_amount": getattr(seen, "to", None),
            "seconds": (event.at - self._asked_at) / 1000,
            "timed_out": event.timed_out,
        }

    def _result_row(self, event: Settled) -> Row:
        facts: Row = {"name": event.name, "sitting": event.sitting, "chips": event.chips}
        # A tournament's chips are no winnings, so they stay out of the column that people add up.
        nets: Row = {"net": 0, "tournament_net": event.net} if event.tournament else {"net": event.net}
        return {**self._seat_row(event), "tournament_net": None, **facts, **nets}

    def write(self, add: _Adders) -> None:
        names = [result.name for result in self.results]
        if not names or self._viewer not in (None, *names):
            return
        add["rounds"](
            {
                **self._place,
                "time": self._dealt_at,
                "seq": self._opened.seq,
                "seconds": (self.results[-1].at - self._dealt_at) / 1000,
                "players": len(names),
                "names": encode(names).decode(),
                "moves": len(self._moves),
                "house": -sum(result.net for result in self.results),
            }
        )
        results = [self._result_row(result) for result in self.results]
        for table, rows in (("moves", self._moves), ("results", results)):
            for row in rows:
                if self._viewer in (None, row["name"]):
                    add[table](row)
