import json
import sys
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated

from typer import Argument

from felt.base.errors import FeltError, printable, unknown
from felt.storage.archive.history import History
from felt.storage.lost_keys import check_nothing_is_lost
from felt_bank.books import Account, Books
from felt_bank.ledger import LedgerEntry, Movement
from felt_bank.snapshot import post, read_books, read_ledger
from felt_cli import options
from felt_cli.ledger_words import describe
from felt_cli.room_record import RoomRecord, on_room
from felt_terminal.screen import Screen

_Line = tuple[int, LedgerEntry, int, int]  # an entry's number, the entry, and the balance and stack after it
_UNSTATED = (Movement.RESUMED, Movement.REKEYED)
_ROW = "{:19}  {:39} {:>9} {:>9}"


@on_room()
async def accounts(
    room: RoomRecord,
    name: Annotated[str | None, Argument(help="A player, for their statement.")] = None,
    as_json: options.Json = False,
) -> None:
    await check_nothing_is_lost(room.store)
    head, books = await read_books(room.history)
    if name is not None:
        if (account := books.account(name)) is None:
            raise FeltError(str(unknown("account", name, (other.name for other in books.accounts.values()))))
        with room.progress("Reading the ledger", head, printing=True):
            lines = _statement(room.history, head, account.name)
            await (_print_json(_standing(books, account), lines) if as_json else _print_statement(lines))
        return
    in_all = {a.name: books.purse(a) + books.at_table(a) for a in books.accounts.values()}
    richest = sorted(books.accounts.values(), key=lambda account: in_all[account.name], reverse=True)
    if as_json:
        print(json.dumps([_standing(books, account) for account in richest]))
    else:
        rows = ((a.name, books.purse(a), books.at_table(a), in_all[a.name]) for a in richest)
        Screen().table(("Name", "Balance", "At table", "In all"), rows)
        for tournament, chips in books.pools().items():
            Screen().say(f"The prize pool of {tournament} holds {chips:,}.")


def _standing(books: Books, account: Account) -> dict[str, str | int]:
    return {"name": account.name, "balance": books.purse(account), "at_table": books.at_table(account)}


async def _statement(history: History, head: int, name: str) -> AsyncIterator[_Line]:
    books = Books()
    async for number, entry in read_ledger(history, 1, head):
        post(books, number, entry)
        if entry.name == name and entry.type not in _UNSTATED and (account := books.account(name)):
            yield number, entry, books.purse(account), books.at_table(account)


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
