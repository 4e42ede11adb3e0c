"""`felt accounts` and `felt audit`."""

import json
import secrets
import sys
from collections.abc import AsyncIterator
from dataclasses import asdict
from datetime import datetime
from typing import NamedTuple

from felt.base.errors import FeltError, printable, unknown
from felt.storage.archive.history import History
from felt.storage.lost_keys import check_nothing_is_lost
from felt_bank.audit import audit
from felt_bank.books import Account, Books
from felt_bank.ledger import LedgerEntry, Movement
from felt_bank.snapshot import ledger_head, post, read_books, read_ledger, rebuild_snapshot
from felt_cli.reading import Record
from felt_terminal.screen import Screen

_UNSTATED = (Movement.RESUMED, Movement.REKEYED)
_ROW = "{:19}  {:39} {:>9} {:>9}"


def describe(entry: LedgerEntry) -> str:
    chips = max(entry.postings.values(), default=0)
    match entry.type:
        case Movement.OPENED:
            return f"account opened with {chips:,}"
        case Movement.REFILLED:
            return f"refilled with {chips:,}"
        case Movement.RESERVED:
            return f"{chips:,} set aside for a table"
        case Movement.POSTED:
            return f"{'bought' if entry.id else 'sat down with'} {chips:,} at {entry.table}"
        case Movement.VOIDED:
            return f"{chips:,} returned ({entry.refusal.code if entry.refusal else 'refused'})"
        case Movement.SETTLED:
            verb = "lost" if entry.postings.get("house", 0) > 0 else "won"
            return f"{verb} {chips:,} in round {entry.round} at {entry.table}"
        case Movement.LEFT:
            return f"left {entry.table} with {chips:,}"
        case Movement.REKEYED:
            return "the name passed to another key or address"
        case Movement.RESUMED:
            return "came back to the seat"
        case Movement.GIVEN:
            return f"given {chips:,} by the host"
        case Movement.KICKED:
            return "sent from the table by the host"
        case Movement.BANNED:
            return "banned by the host"
        case Movement.UNBANNED:
            return "let back in by the host"
        case Movement.RESET:
            return "key reset by the host"


def _standing(books: Books, account: Account) -> dict[str, str | int]:
    return {"name": account.name, "balance": books.purse(account), "at_table": books.at_table(account)}


async def show_accounts(room: Record, name: str | None, *, as_json: bool) -> None:
    await check_nothing_is_lost(room.store)
    head, books = await read_books(room.history)
    if name is not None:
        if (account := books.account(name)) is None:
            raise FeltError(str(unknown("account", name, (other.name for other in books.accounts.values()))))
        with room.progress("Reading the ledger", head, printing=True):
            lines = _statement(room.history, head, account.name)
            await (_print_json(_standing(books, account), lines) if as_json else _print_statement(lines))
        return
    richest = sorted(books.accounts.values(), key=lambda a: books.purse(a) + books.at_table(a), reverse=True)
    if as_json:
        print(json.dumps([_standing(books, account) for account in richest]))
    else:
        rows = (
            (a.name, books.purse(a), books.at_table(a), books.purse(a) + books.at_table(a)) for a in richest
        )
        Screen().table(("Name", "Balance", "At table", "In all"), rows)


class _Line(NamedTuple):
    number: int
    entry: LedgerEntry
    balance: int
    at_table: int


async def _statement(history: History, head: int, name: str) -> AsyncIterator[_Line]:
    books = Books()
    async for number, entry in read_ledger(history, 1, head):
        post(books, number, entry)
        if entry.name == name and entry.type not in _UNSTATED and (account := books.account(name)):
            yield _Line(number, entry, books.purse(account), books.at_table(account))


async def _print_json(standing: dict[str, str | int], lines: AsyncIterator[_Line]) -> None:
    """A line at a time, since a statement may be of any length. It has at least the account's opening."""
    before = json.dumps([{**standing, "statement": []}]).removesuffix("]}]")
    async for number, entry, _, _ in lines:
        facts = {field: getattr(entry, field) for field in ("type", "at", "table", "round", "postings")}
        sys.stdout.write(before + json.dumps({"entry": number, **facts}))
        before = ", "
    print("]}]")


async def _print_statement(lines: AsyncIterator[_Line]) -> None:
    heading = _ROW.format("When", "What", "Balance", "At table")
    async for _, entry, balance, at_table in lines:
        if heading:
            Screen().say(heading, "bold")
            heading = ""
        when = datetime.fromtimestamp(entry.at / 1000).strftime("%Y-%m-%d %H:%M:%S")
        print(printable(_ROW.format(when, describe(entry), f"{balance:,}", f"{at_table:,}")))


async def show_audit(room: Record, *, as_json: bool) -> None:
    with room.progress("Auditing", await room.size()):
        result, screen = await audit(room.history), Screen()
    if as_json:
        print(json.dumps({"ok": not result.problems, **asdict(result)}))
    else:
        for problem in result.problems:
            screen.say(problem, "red")
        if not result.problems:
            screen.say(
                f"The audit is clean: the ledger agrees with every table. Rounds replayed: {result.rounds:,}."
            )
        if result.behind:
            screen.say(f"The bank is behind, with {result.behind:,} events still to post.", "yellow")
    if result.problems:
        raise FeltError(
            "The audit found problems; keep a copy of the room's data before you change anything."
        )


async def rebuild_books(room: Record) -> None:
    with room.progress("Reading the ledger", await ledger_head(room.store)):
        entries, books = await rebuild_snapshot(room.history, secrets.token_hex(8))
    print(f"The bank has a new snapshot. Ledger entries: {entries:,}; accounts: {len(books.accounts):,}.")
