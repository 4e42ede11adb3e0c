"""Who won and who lost in a span of time, from the part of the ledger that covers it.

A result is the sum of the rounds that were settled in the span. A round's entries share one time, so a span
has all of a round or none of it, and gifts and refills never count. A tournament's entry is lost to its
pool, and a prize is won from it. Times are Unix milliseconds.
"""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from felt.base.errors import UNREADABLE
from felt.base.records import Record, reader
from felt.engine.tournament.events import Payment as Payout
from felt.engine.tournament.names import first_table
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage.archive.history import History
from felt_bank.diaries import HOUR, LONGEST_EVENING, LULL
from felt_bank.ledger import FROM_TABLES, LedgerEntry, Movement, pool, stack
from felt_bank.snapshot import read_ledger

THE_HOUSE = "<the house>"  # no player's name has a >

# An entry has its table's time, so a bank that catches up with several dealers posts them out of order.
_DISORDER = HOUR
_BLOCK = 5000  # entries held at once while reading backwards


@dataclass
class Result:
    """A stack that was on the table when the span began counts as bought in."""

    name: str
    net: int = 0
    buy_ins: int = 0
    cash_outs: int = 0
    tables: set[str] = field(default_factory=set)

    @property
    def at_table(self) -> int:
        return self.buy_ins + self.net - self.cash_outs

    def pay_into(self, tournament: str, chips: int) -> None:
        """An entry is a buy-in. What comes out of the pool, for which `chips` is negative, is a cash-out."""
        self.net -= chips
        self.buy_ins += max(chips, 0)
        self.cash_outs += max(-chips, 0)
        self.tables.add(tournament)


@dataclass
class Results:
    players: list[Result]  # the biggest winner first
    house: Result
    pools: list[Result] = field(default_factory=list)  # those that took more than they paid, or less


class Payment(NamedTuple):
    payer: str
    payee: str
    chips: int


class _Stack(Record):
    """Of a `settled` or a `bought`, in any game: the seat's chips afterwards."""

    chips: int


_read_stack = reader(_Stack)


async def evening_start(history: History, head: int, table: str | None, until: float = inf) -> int | None:
    """When the latest run of play began. Leaving is not play: a room frees idle seats when it next starts."""
    start = end = None
    async for entry in _backwards(history, await _last_before(history, head, until + _DISORDER)):
        if start and end and entry.at < max(start - LULL, end - LONGEST_EVENING) - _DISORDER:
            break
        is_play = (
            entry.type in (Movement.POSTED, Movement.SETTLED, Movement.ENTERED) or entry.why == Payout.PRIZE
        )
        if is_play and _is_at(entry, table) and entry.at < until:
            start, end = start or entry.at, end or entry.at
            if max(start - LULL, end - LONGEST_EVENING) < entry.at < start:
                start = entry.at
    return start


async def read_results(
    history: History, head: int, table: str | None, since: int, until: float = inf
) -> Results:
    """From `since` up to, but not including, `until`. One whose chips did not move is left out."""
    players: dict[str, Result] = {}
    house, seated = Result(THE_HOUSE), set[int]()
    house_nets: defaultdict[str, int] = defaultdict(int)
    pool_nets: defaultdict[str, int] = defaultdict(int)
    first = await _last_before(history, head, since - _DISORDER) + 1
    async for _, entry in read_ledger(history, first, await _last_before(history, head, until + _DISORDER)):
        if entry.type not in FROM_TABLES or not _is_at(entry, table) or not since <= entry.at < until:
            continue
        if entry.tournament:
            if chips := entry.postings.get(pool(entry.tournament)):
                pool_nets[entry.tournament] += chips
                players.setdefault(entry.name, Result(entry.name)).pay_into(entry.tournament, chips)
            continue
        assert entry.sitting and entry.table
        result = players.setdefault(entry.name, Result(entry.name))
        chips = entry.postings[stack(entry.sitting)]
        if entry.sitting not in seated:
            seated.add(entry.sitting)
            result.buy_ins += await _stack_after(history, entry, chips) - chips
        if entry.type is Movement.POSTED:
            result.buy_ins += chips
        elif entry.type is Movement.LEFT:
            result.cash_outs -= chips
            seated.remove(entry.sitting)
        else:
            result.net += chips
            result.tables.add(entry.table)
            house_nets[entry.table] -= chips
    house.net, house.tables = sum(house_nets.values()), {name for name, net in house_nets.items() if net}
    pools = [Result(f"<the pool of {name}>", net, tables={name}) for name, net in pool_nets.items() if net]
    return Results(sorted(players.values(), key=lambda result: (-result.net, result.name)), house, pools)


def _is_at(entry: LedgerEntry, table: str | None) -> bool:
    """Any table of a tournament stands for all of it."""
    return table in (None, entry.table) or entry.tournament == first_table(table or "")


def settle_up(results: Results) -> list[Payment]:
    """Fewer payments than parties. Nobody pays one whom they met neither at a table nor through others."""
    parties = [*results.players, results.house, *results.pools]
    return [payment for circle in _circles(parties) for payment in _pay(circle)]


def _circles(parties: list[Result]) -> list[list[Result]]:
    """The parties, in groups that shared no table. Each group's nets add up to zero."""
    unvisited: defaultdict[str, list[Result]] = defaultdict(list)  # by table
    for party in parties:
        for table in party.tables:
            unvisited[table].append(party)
    circles, placed = [], set[str]()
    for party in parties:
        circle, met = [], [party]
        while met:
            if (member := met.pop()).name not in placed:
                placed.add(member.name)
                circle.append(member)
                met += [other for table in member.tables for other in unvisited.pop(table, ())]
        circles.append(circle)
    return circles


def _pay(circle: list[Result]) -> list[Payment]:
    """The biggest loser pays the biggest winner, and so on down. Each payment squares one of the two."""
    nets = {party.name: party.net for party in circle}
    by_size = sorted(nets, key=lambda name: (abs(nets[name]), name))
    losers, winners = [name for name in by_size if nets[name] < 0], [n for n in by_size if nets[n] > 0]
    payments = []
    while losers and winners:
        payer, payee = losers[-1], winners[-1]
        payments.append(Payment(payer, payee, chips := min(-nets[payer], nets[payee])))
        nets[payer] += chips
        nets[payee] -= chips
        for side in (losers, winners):
            if not nets[side[-1]]:
                side.pop()
    return payments


async def _stack_after(history: History, entry: LedgerEntry, chips: int) -> int:
    """The ledger has only changes. For a sitting that began before the span, the table's log has the sum."""
    if entry.type is Movement.LEFT:
        return 0
    if entry.type is Movement.POSTED and not entry.id:
        return chips
    assert entry.table and entry.seq
    pages = history.pages(keys.table_log(entry.table), entry.seq, entry.seq)
    (data,) = [data async for _, page in pages for data in page]
    try:
        return int(_read_stack(data).chips)
    except UNREADABLE:
        raise StoreDamagedError(
            f"Event {entry.seq} of {entry.table} is not what the ledger says; run 'felt audit'."
        ) from None


async def _last_before(history: History, head: int, at: float) -> int:
    """An entry's number, or 0. It steps back from the head in doubling strides, to spare old archives."""

    async def is_before(number: int) -> bool:
        (entry,) = [entry async for _, entry in read_ledger(history, number, number)]
        return entry.at < at

    low, high, stride = head, head + 1, 1
    while low and not await is_before(low):
        low, high, stride = max(0, low - stride), low, 2 * stride
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if await is_before(middle) else (low, middle)
    return low


async def _backwards(history: History, last: int) -> AsyncIterator[LedgerEntry]:
    size = 1
    while last:
        size = min(2 * size, _BLOCK, last)
        for entry in reversed([entry async for _, entry in read_ledger(history, last - size + 1, last)]):
            yield entry
        last -= size
