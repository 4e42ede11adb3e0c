"""Balances, accounts and sittings, as a fold of the ledger."""

from dataclasses import dataclass, field

from felt.base.errors import Code, FeltError
from felt.base.limits import REMEMBERED_XIDS
from felt.base.names import fold_name
from felt.engine.menu import rules_of_table
from felt.messages.kinds import Refusal
from felt_bank.diaries import Diary
from felt_bank.ledger import (
    BY_HOST,
    FROM_TABLES,
    ON_PLAYERS,
    POOL,
    LedgerEntry,
    Movement,
    hold,
    may_be_overdrawn,
    purse,
    stack,
)


class BooksError(FeltError):
    """An entry would break the books."""


@dataclass(frozen=True)
class Taken:
    """The chips with which a player left a game, and until when they must bring them back to it."""

    chips: int
    until: int


@dataclass
class Account:
    name: str
    key_hash: str  # empty once the host has reset it
    banned: bool = False
    joins: dict[str, int | Refusal] = field(default_factory=dict)  # by xid: its sitting, or why it got none
    sitting: "Sitting | None" = None
    taken: dict[str, Taken] = field(default_factory=dict)  # by rule set, or by a player's own table

    def recently_taken(self, at: int) -> dict[str, Taken]:
        return {game: taken for game, taken in self.taken.items() if taken.until > at}


@dataclass
class Sitting:
    """One stay at one table or in one tournament, pending or seated."""

    number: int
    xid: str
    shard: int = 0
    holds: set[int] = field(default_factory=set)
    last_buy: int = 0
    over: bool = False  # its seat is gone, and it is kept only until its holds are voided
    rathole_seconds: int = 0
    own: bool = False  # it is at a player's own table
    tournament: str | None = None
    account: Account = field(kw_only=True)


@dataclass
class Books:
    accounts: dict[str, Account] = field(default_factory=dict)
    sittings: dict[int, Sitting] = field(default_factory=dict)
    last_sitting: int = 0
    host_orders: list[str] = field(default_factory=list)  # the newest xids
    balances: dict[str, int] = field(default_factory=dict)
    # By the account's name. They are no part of what is audited, since an older snapshot has none.
    diaries: dict[str, Diary] = field(default_factory=dict, compare=False)

    def balance(self, account: str) -> int:
        return self.balances.get(account, 0)

    def account(self, name: str) -> Account | None:
        return self.accounts.get(fold_name(name))

    def at_table(self, account: Account) -> int:
        """A player's stack, with the chips on their way to it."""
        if (sitting := account.sitting) is None:
            return 0
        return self.balance(stack(sitting.number)) + sum(self.held(sitting, i) for i in sitting.holds)

    def coming_back(self, account: Account) -> int:
        """Chips that are still held for the player's ended sittings."""
        ended = (s for s in self.sittings.values() if s.over and s.account is account)
        return sum(self.held(sitting, i) for sitting in ended for i in sitting.holds)

    def held(self, sitting: Sitting, command_id: int) -> int:
        return self.balance(hold(sitting.number, command_id))

    def purse(self, account: Account) -> int:
        return self.balance(purse(account.name))

    def pools(self) -> dict[str, int]:
        """By tournament, those that are not empty."""
        held = self.balances.items()
        return {account.removeprefix(POOL): chips for account, chips in held if account.startswith(POOL)}

    def apply(self, entry: LedgerEntry) -> None:
        if sum(entry.postings.values()):
            raise BooksError("its postings do not balance")
        for account, amount in entry.postings.items():
            if (balance := self.balances.pop(account, 0) + amount) < 0 and not may_be_overdrawn(account):
                raise BooksError(f"it takes {account} to {balance}")
            if balance:
                self.balances[account] = balance
        match entry.type:
            case Movement.OPENED:
                if self.account(entry.name):
                    raise BooksError(f"{entry.name} has an account already")
                self.accounts[fold_name(entry.name)] = Account(entry.name, entry.key_hash or "")
            case Movement.RESERVED if not entry.id:
                self._begin(entry)
            case Movement.REKEYED if owner := self.account(entry.name):
                owner.key_hash = entry.key_hash or ""
            case _ if entry.type in BY_HOST:
                self._obey(entry)
            case Movement.REFILLED | Movement.SETTLED:
                pass
            case Movement.PAID:
                if not self.account(entry.name):
                    raise BooksError(f"{entry.name} has no account")
            case _ if entry.sitting in self.sittings:
                self._follow(entry, self.sittings[entry.sitting])
            case _:
                raise BooksError(f"sitting {entry.sitting} is not open")
        if entry.type in FROM_TABLES:
            if (diary := self.diaries.get(entry.name)) is None:
                diary = self.diaries[entry.name] = Diary()
            diary.note(entry)

    def _obey(self, entry: LedgerEntry) -> None:
        self.host_orders = [*self.host_orders[1 - REMEMBERED_XIDS :], entry.xid or ""]
        if entry.type not in ON_PLAYERS:
            return
        if (account := self.account(entry.name)) is None:
            raise BooksError(f"{entry.name} has no account")
        if entry.type is Movement.RESET:
            account.key_hash = ""
        elif entry.type in (Movement.BANNED, Movement.UNBANNED):
            account.banned = entry.type is Movement.BANNED

    def _begin(self, entry: LedgerEntry) -> None:
        account = self.account(entry.name)
        if account is None or account.sitting or entry.sitting != self.last_sitting + 1:
            raise BooksError(f"{entry.name} cannot begin sitting {entry.sitting}")
        self.last_sitting += 1
        account.sitting = Sitting(self.last_sitting, entry.xid or "", entry.shard, holds={0}, account=account)
        account.sitting.rathole_seconds, account.sitting.own = entry.rathole_seconds, entry.own
        self.sittings[self.last_sitting] = account.sitting
        _remember(account, account.sitting.xid, self.last_sitting)

    def _follow(self, entry: LedgerEntry, sitting: Sitting) -> None:
        account, command_id = sitting.account, entry.id or 0
        match entry.type:
            case Movement.RESERVED:
                sitting.holds.add(command_id)
            case Movement.POSTED | Movement.ENTERED:
                if left_behind := self.held(sitting, command_id):
                    raise BooksError(f"it leaves {left_behind} chips held for sitting {sitting.number}")
                sitting.holds.discard(command_id)
                sitting.last_buy = max(sitting.last_buy, command_id)
                sitting.tournament = entry.tournament
            case Movement.VOIDED:
                sitting.holds.discard(command_id)
                if not command_id:
                    sitting.over, account.sitting = True, None
                    account.joins.pop(sitting.xid, None)
                    if entry.refusal and entry.refusal.code != Code.BUSY:
                        _remember(account, sitting.xid, entry.refusal)
            case Movement.RESUMED:
                _remember(account, entry.xid or "", sitting.number)
            case Movement.LEFT:
                if left_behind := self.balance(stack(sitting.number)):
                    raise BooksError(f"it leaves {left_behind} chips in sitting {sitting.number}")
                sitting.over, account.sitting = True, None
                _note_taken(entry, sitting)
        if sitting.over and not sitting.holds:
            del self.sittings[sitting.number]


def _note_taken(left: LedgerEntry, sitting: Sitting) -> None:
    account, table = sitting.account, left.table or ""
    if sitting.rathole_seconds and not left.tournament:
        taken = Taken(left.postings[purse(account.name)], left.at + 1000 * sitting.rathole_seconds)
        account.taken[table if sitting.own else rules_of_table(table)] = taken
    account.taken = account.recently_taken(left.at)


def _remember(account: Account, xid: str, outcome: int | Refusal) -> None:
    account.joins[xid] = outcome
    if len(account.joins) > REMEMBERED_XIDS:
        del account.joins[next(iter(account.joins))]
