"""`felt accounts` and `felt audit`."""

import json
from dataclasses import asdict
from datetime import datetime

from felt.errors import FeltError, unknown
from felt.streams import keys
from felt.streams.store import Store, read_heads
from felt_bank.audit import audit
from felt_bank.books import Account, Books, read_books
from felt_bank.ledger import LedgerEntry, Movement, read_ledger
from felt_terminal.screen import Screen

_UNSTATED = (Movement.RESUMED, Movement.REKEYED)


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


async def show_accounts(store: Store, name: str | None, *, as_json: bool) -> None:
    head = (await read_heads(store, keys.BANK)).get(keys.LEDGER, 0)
    books = await read_books(store, head)
    if name is not None:
        if (account := books.account(name)) is None:
            raise FeltError(str(unknown("account", name, (other.name for other in books.accounts.values()))))
        await _show_statement(store, head, account.name, as_json=as_json)
        return
    richest = sorted(books.accounts.values(), key=lambda a: books.purse(a) + books.at_table(a), reverse=True)
    if as_json:
        print(json.dumps([_standing(books, account) for account in richest]))
    else:
        rows = (
            (a.name, books.purse(a), books.at_table(a), books.purse(a) + books.at_table(a)) for a in richest
        )
        Screen().table(("Name", "Balance", "At table", "In all"), rows)


async def _show_statement(store: Store, head: int, name: str, *, as_json: bool) -> None:
    books, lines, rows = Books(), [], []
    async for number, entry in read_ledger(store, head):
        books.apply(entry)
        if entry.name == name and entry.type not in _UNSTATED and (account := books.account(name)):
            facts = {field: getattr(entry, field) for field in ("type", "at", "table", "round", "postings")}
            lines.append({"entry": number, **facts})
            when = datetime.fromtimestamp(entry.at / 1000).strftime("%Y-%m-%d %H:%M:%S")
            rows.append((when, describe(entry), books.purse(account), books.at_table(account)))
            standing = _standing(books, account)
    if as_json:
        print(json.dumps([{**standing, "statement": lines}]))
    else:
        Screen().table(("When", "What", "Balance", "At table"), rows)


async def show_audit(store: Store, *, as_json: bool) -> None:
    result, screen = await audit(store), Screen()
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
