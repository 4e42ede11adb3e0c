"""What the room offers: the edge's copy of the dealer's tables and rule sets."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from zlib import crc32

from pydantic_core import to_json

from felt.base.errors import Code, RefusedError, shown, unknown
from felt.base.limits import MAX_REPLY_BYTES
from felt.base.names import fold_name
from felt.base.records import encode
from felt.engine.formats import format_of
from felt.engine.formats.cash_game import CashGame
from felt.engine.menu import Menu, table_order
from felt.engine.terms import Terms
from felt.messages.keys import is_own_table, shard_of
from felt.messages.kinds import OwnTable, Refusal
from felt.protocol.access import Access
from felt.protocol.own_tables import own_rules
from felt.protocol.replies import Listing, fill, with_list
from felt.protocol.requests import Browse, Discover, Join

_PAGE_BYTES = MAX_REPLY_BYTES - 250  # the rest is for the longest xid and the other fields
_MOST_OFFERED = 12  # more never fit
_CROWD = 100  # players, among whom nobody waits long for company
_TWO_TABLES = Refusal(code=Code.BAD_REQUEST, message="Name a table to sit at, or open your own; not both.")

_Rank = tuple[bool, bool, int, str]  # a player's own or not, full or not, then as `table_order` has it


class Lobby:
    """A change to one table costs about the same however many there are."""

    def __init__(self, access: Access) -> None:
        self.menu: Menu | None = None
        self.tables: dict[str, Listing] = {}
        self.heads: dict[str, int] = defaultdict(int)  # each table's newest `seq`
        self.open_shards: list[int] = [0]  # the shards that take new players
        facts = {"locked": bool(access.code), "dtls": bool(access.certificate), "web_port": access.web_port}
        self._facts = {name: value for name, value in facts.items() if value}
        self._written: dict[str, bytes] = {}
        self._ranks: defaultdict[str, list[_Rank]] = defaultdict(list)  # of the listed tables, by rules
        self._with_company: defaultdict[str, set[str]] = defaultdict(set)  # and a seat to be had, by rules
        self._seated: Counter[int] = Counter()  # by shard
        self._later: set[str] = set()  # the rule sets whose tables come after the others'
        self._offered: dict[tuple[str | None, str | None], list[bytes]] = {}
        self._pages: dict[str, list[list[bytes]]] = {}

    def set_menu(self, menu: Menu) -> None:
        self.menu, self._offered, self._pages = menu, {}, {}
        # A program that takes the first table, or reads one page, may know only how to confirm each round.
        self._later = {name for name, its in menu.rules.items() if format_of(its) is CashGame} - {
            menu.default
        }

    def note_head(self, table: str, seq: int) -> None:
        if seq >= self.heads.get(table, 0):
            self.heads[table] = seq

    def update(self, listings: Iterable[Listing]) -> None:
        for new in listings:
            old, ranks = self.tables.get(new.table), self._ranks[new.rules]
            if old and not (old.closed or old.private):
                del ranks[bisect_left(ranks, _rank(old))]
            if not (new.closed or new.private):
                insort(ranks, _rank(new))
            company, is_shared = self._with_company[new.rules], new.bots or 0 < new.free < new.seats
            (company.add if is_shared and not new.opener else company.discard)(new.table)
            self._seated[shard_of(new.table).number] += _seated(new) - (_seated(old) if old else 0)
            self.tables[new.table] = new
            self._written[new.table] = encode(
                new.model_copy(update={"rule_set": None}) if new.opener else new
            )
            if new.opener and new.closed:  # for ever
                del self.tables[new.table], self._written[new.table]
            self._offered, self._pages = {}, {}

    def with_company(self, rules: str) -> list[Listing]:
        """The room's tables where someone sits already, and a person could still sit down."""
        return [self.tables[name] for name in self._with_company.get(rules, ())]

    def shard_for(self, join: Join, rules: str) -> int:
        """Where a new sitting goes. Every edge chooses alike, so that two who want a duel meet."""
        assert self.menu is not None
        if join.table or len(self.open_shards) == 1:
            return shard_of(join.table).number if join.table else self.open_shards[0]
        # All of one player's own tables go to one dealer, which counts them.
        if join.new_table or join.opens_a_table or self.menu.rules[rules].seats == 1:
            return self.open_shards[crc32(fold_name(join.name).encode()) % len(self.open_shards)]
        shards = {
            shard_of(table.table).number
            for table in self.with_company(rules)
            if (table.free or not join.bot) and join.players in (None, table.seats)
        }
        # Two who need each other must not be parted because a third came or went between their joins.
        step = _CROWD if self.menu.rules[rules].min_players > 1 else 1
        return min(self.open_shards, key=lambda number: (number not in shards, self._seated[number] // step))

    def terms(self, join: Join, rules: str) -> tuple[Terms | Refusal, OwnTable | None]:
        """For a new sitting; with the table that it is to open, if it asks for that."""
        assert self.menu is not None
        table = join.table
        if join.opens_a_table and table is not None:
            return _TWO_TABLES, None
        if table in self.tables and (its_own := self.tables[table].rule_set):
            return Terms.of(its_own, own=True), None
        if rules not in self.menu.rules or (table is not None and table not in self.tables):
            return self.no_such(rules, table), None
        if not join.opens_a_table:
            return Terms.of(self.menu.rules[rules]), None
        try:
            rule_set = own_rules(self.menu.rules[rules], join.own or {})
        except RefusedError as error:
            return Refusal.of(error), None
        return Terms.of(rule_set, own=True), OwnTable(rule_set=rule_set, private=join.private)

    def no_such(self, rules: str, table: str | None) -> Refusal:
        assert self.menu is not None
        if rules in self.menu.off:
            message = self.menu.off[rules]
        elif table in self.tables:
            message = f"The room no longer offers {rules}, so {table} takes nobody new."
        elif table is None:
            message = str(unknown("rule set", rules, self.menu.rules))
        elif is_own_table(table):
            message = f"There is no table {shown(table)}; a player's own closes when it has stood empty."
        else:
            message = str(unknown("table", table, (f"{name}-1" for name in self.menu.rules)))
        return Refusal(code=Code.NO_SUCH_TABLE, message=message)

    def offer(self, request: Discover, cookie: str, limit: int) -> bytes:
        """As many tables as fit in `limit` bytes."""
        fields = {"op": "offer", **_label(request.xid), "cookie": cookie}
        fuller = fields | {"default": self.menu.default if self.menu else None} | self._facts
        room = limit - len(with_list(fuller, "tables", ()))
        tables = next(fill(self._best(request.game, request.rules), room))
        if room < 0 or (tables and len(tables[0]) > room):
            return with_list(fields, "tables", ())
        return with_list(fuller, "tables", tables)

    def _best(self, game: str | None, rules: str | None) -> list[bytes]:
        menu = self.menu
        on_menu = menu.rules.items() if menu else ()
        names = [name for name, its in on_menu if game in (None, its.game) and rules in (None, name)]
        if not (menu and names):
            return []
        if (game, rules) not in self._offered:
            best = sorted(
                (own, name in self._later, full, name != menu.default, table_order(table))
                for name in names
                for own, full, _, table in self._ranks[name][:_MOST_OFFERED]
            )
            self._offered[game, rules] = [self._written[place[-1]] for *_, place in best[:_MOST_OFFERED]]
        return self._offered[game, rules]

    def page(self, request: Browse) -> bytes:
        if request.op not in self._pages:
            if request.op == "tables":
                listed = sorted(
                    (own, rules in self._later, rules, length, table)
                    for rules, ranks in self._ranks.items()
                    for own, _, length, table in ranks
                )
                items = [self._written[table] for *_, table in listed]
            else:
                offered = self.menu.rules if self.menu else {}
                items = [to_json({"name": name, **rules.model_dump()}) for name, rules in offered.items()]
            self._pages[request.op] = list(fill(items, _PAGE_BYTES))
        pages = self._pages[request.op]
        fields = {"op": request.op, **_label(request.xid), "page": request.page, "pages": len(pages)}
        return with_list(fields, request.op, pages[request.page] if request.page < len(pages) else ())


def _label(xid: str | None) -> dict[str, str]:
    return {} if xid is None else {"xid": xid}


def _rank(listing: Listing) -> _Rank:
    return bool(listing.opener), not listing.free, len(listing.table), listing.table


def _seated(listing: Listing) -> int:
    return listing.seats - listing.free
