"""The books as they stood after one ledger entry, so that nobody need read the ledger from its start."""

import zlib
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import fields
from typing import Any, NamedTuple

import msgspec

from felt.base.errors import UNREADABLE, FeltError, first_fault
from felt.base.limits import FORMAT
from felt.base.names import fold_name
from felt.messages import keys
from felt.messages.batch import Batch, StoreDamagedError
from felt.storage.archive.history import History
from felt.storage.lost_keys import check_nothing_is_lost
from felt.storage.store import Store, read_heads
from felt_bank.bank import Bank
from felt_bank.books import Account, Books, BooksError, Sitting
from felt_bank.ledger import LedgerEntry, read_entry

EVERY_ENTRIES = 1000
_ENTRIES_AN_ACCOUNT = 5  # the larger the books, the rarer a snapshot, so each entry bears the same cost


class Snapshot(NamedTuple):
    entry: int
    books: Books


def as_fields(books: Books) -> dict[str, Any]:
    """An account and its sitting refer to one another, so each is stored with the other's key."""
    return _values(books) | {
        "accounts": [
            _values(a) | {"sitting": a.sitting and a.sitting.number} for a in books.accounts.values()
        ],
        "sittings": [_values(s) | {"account": s.account.name} for s in books.sittings.values()],
    }


def _values(record: Books | Account | Sitting) -> dict[str, Any]:
    """Unlike `vars`, this has the defaults of fields that an older snapshot lacked."""
    return {field.name: getattr(record, field.name) for field in fields(record) if field.compare}


def _from_fields(stored: dict[str, Any]) -> Books:
    books = msgspec.convert(stored | {"accounts": {}, "sittings": {}}, Books)
    for values in stored["accounts"]:
        books.accounts[fold_name(values["name"])] = msgspec.convert(values | {"sitting": None}, Account)
    for values in stored["sittings"]:
        account = books.accounts[fold_name(values["account"])]
        books.sittings[values["number"]] = msgspec.convert(values | {"account": account}, Sitting)
    for account, values in zip(books.accounts.values(), stored["accounts"], strict=True):
        account.sitting = books.sittings[values["sitting"]] if values["sitting"] else None
    return books


def _checksum(entry: int, data: bytes) -> str:
    return f"{zlib.crc32(data, zlib.crc32(b'%d ' % entry)):08x}"


def _store(batch: Batch, entry: int, books: Books) -> None:
    data = msgspec.json.encode(as_fields(books) | {"diaries": books.diaries})
    for name, value in (("format", FORMAT), ("entry", entry), ("checksum", _checksum(entry, data))):
        batch.set(keys.SNAPSHOT, name, str(value).encode())
    batch.set(keys.SNAPSHOT, "books", data)


async def read_snapshot(store: Store) -> Snapshot:
    if not (stored := await store.mapping(keys.SNAPSHOT)):
        return Snapshot(0, Books())
    try:
        if int(stored["format"]) > FORMAT:
            raise StoreDamagedError(
                "The bank's snapshot is in a newer format than this Felt's; upgrade Felt."
            )
        entry, data = int(stored["entry"]), stored["books"].encode()
        if stored["checksum"] == _checksum(entry, data):
            return Snapshot(entry, _from_fields(msgspec.json.decode(data)))
    except (*UNREADABLE, KeyError, TypeError):
        pass
    raise StoreDamagedError(
        f"The bank's snapshot, {keys.SNAPSHOT}, is damaged; make a new one with 'felt rebuild-books'."
    )


async def read_ledger(history: History, first: int, last: int) -> AsyncIterator[tuple[int, LedgerEntry]]:
    async for start, page in history.pages(keys.LEDGER, first, last):
        for number, data in enumerate(page, start):
            try:
                entry = read_entry(data)
            except UNREADABLE as error:
                raise StoreDamagedError(
                    f"Ledger entry {number} cannot be read ({first_fault(error)})."
                ) from None
            yield number, entry


async def ledger_head(store: Store) -> int:
    return (await read_heads(store, keys.BANK)).get(keys.LEDGER, 0)


def post(books: Books, number: int, entry: LedgerEntry) -> None:
    try:
        books.apply(entry)
    except BooksError as error:
        raise StoreDamagedError(f"Ledger entry {number} is wrong: {error}.") from None


async def read_books(history: History) -> Snapshot:
    """The books now, from the stored snapshot and the entries after it."""
    after, books = await read_snapshot(history.store)
    head = await ledger_head(history.store)
    if after > head:
        raise StoreDamagedError(f"The bank's snapshot is of entry {after}, but the ledger has only {head}.")
    if after < await history.mark(keys.LEDGER) and history.folder is None:
        raise StoreDamagedError("The bank's snapshot is missing; make a new one with 'felt rebuild-books'.")
    async for number, entry in read_ledger(history, after + 1, head):
        post(books, number, entry)
    return Snapshot(head, books)


async def rebuild_snapshot(history: History, owner: str) -> Snapshot:
    """From the ledger's first entry. The bank's lease is held only for the writing."""
    store, books = history.store, Books()
    at_work = FeltError("A bank is at work; stop it, or the 'felt up' that runs it, and try again.")
    if await store.is_at_work(keys.BANK):
        raise at_work
    await check_nothing_is_lost(store)
    async for number, entry in read_ledger(history, 1, head := await ledger_head(store)):
        post(books, number, entry)
    if not (state := await store.acquire(keys.BANK, owner)):
        raise at_work
    try:
        if await ledger_head(store) != head:
            raise at_work
        _store(batch := Batch({}, keys.BANK), head, books)
        await store.commit(keys.BANK, state.epoch, state.commit + 1, batch)
    finally:
        await store.release(keys.BANK, owner)
    return Snapshot(head, books)


class SnapshotBank(Bank):
    """Stores its books in one commit with the entries that made them: its first, and then now and again."""

    _snapshot_due = 0

    def flush(self, batch: Batch) -> Counter[str]:
        flushed = super().flush(batch)
        written = batch.appends.get(keys.LEDGER)
        if written and (entry := written.after + len(written.entries)) >= self._snapshot_due:
            _store(batch, entry, self._books)
            self._snapshot_due = entry + max(EVERY_ENTRIES, _ENTRIES_AN_ACCOUNT * len(self._books.accounts))
        return flushed
