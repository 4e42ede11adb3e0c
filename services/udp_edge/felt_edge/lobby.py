"""What the room offers: the edge's copy of the dealer's tables, rule sets and standings."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from zlib import crc32

from pydantic_core import to_json

from felt.base.errors import Code, RefusedError, shown, unknown
from felt.base.limits import MAX_REPLY_BYTES
from felt.base.names import fold_name
from felt.base.records import encode
from felt.engine.formats import format_of
from felt.engine.formats.cash_game import CashGame
from felt.engine.interface.rules import Rules
from felt.engine.menu import Menu, table_order
from felt.engine.terms import Terms
from felt.engine.tournament.names import first_table
from felt.engine.tournament.rules import TournamentRules
from felt.engine.tournament.standings import Stage, Standings
from felt.messages.keys import is_own_table, shard_of
from felt.messages.kinds import OwnTable, Refusal
from felt.protocol.access import Access
from felt.protocol.own_tables import is_tournament, own_rules
from felt.protocol.replies import Listing, fill, with_list
from felt.protocol.requests import AskStandings, Browse, Discover, Join
from felt_edge.tournaments import FINISHED_KEPT, Tournaments

_PAGE_BYTES = MAX_REPLY_BYTES - 250  # the rest is for the longest xid and the other fields
_MOST_OFFERED = 12  # more never fit
_CROWD = 100  # players, among whom nobody waits long for company
_FOR_PROGRAMS = "acpc"  # a rule set whose name would put it ahead of all that people play
_TWO_TABLES = Refusal(code=Code.BAD_REQUEST, message="Name a table to sit at, or open your own; not both.")
CANNOT_FOLLOW = Refusal(
    code=Code.VERSION,
    message="That is a tournament, and this client cannot follow one from table to table; upgrade it.",
)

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
        self._lateness: Counter[str] = Counter()  # by rules: the more, the later its tables are listed
        self._tournaments = Tournaments()
        # The last part of a key is whether the client can follow a tournament. One that cannot sees none.
        self._offered: dict[tuple[str | None, str | None, bool], list[bytes]] = {}
        self._pages: dict[tuple[str, bool], list[list[bytes]]] = {}

    def set_menu(self, menu: Menu) -> None:
        self.menu, self._offered, self._pages = menu, {}, {}
        # A program that takes the first table, or reads one page, may know only how to confirm each round.
        later = {name for name, its in menu.rules.items() if is_tournament(its) or format_of(its) is CashGame}
        self._lateness = Counter(dict.fromkeys(later, 1) | {_FOR_PROGRAMS: 2, menu.default: 0})

    def note_head(self, table: str, seq: int) -> None:
        if seq >= self.heads.get(table, 0):
            self.heads[table] = seq

    def update(self, listings: Iterable[Listing]) -> None:
        for new in listings:
            old, ranks = self.tables.get(new.table), self._ranks[new.rules]
            if old and _is_listed(old):
                del ranks[bisect_left(ranks, _rank(old))]
            if _is_listed(new):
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

    def update_standings(self, news: Sequence[Standings], now: float) -> None:
        if news:
            self._tournaments.update(news, now)
            self._pages = {key: pages for key, pages in self._pages.items() if key[0] != "tournaments"}

    def standings(self, request: AskStandings, now: float) -> bytes | Refusal:
        answer = self._tournaments.answer(request, self._before_any_entry(request.tournament), now)
        return answer or Refusal(
            code=Code.NO_SUCH_TABLE if self.menu else Code.BUSY,
            message=f"No tournament {shown(request.tournament)} is in progress, "
            f"or among the last {FINISHED_KEPT:,} to finish.",
        )

    def _before_any_entry(self, name: str) -> Standings | None:
        listing = self.tables.get(first_table(name))
        if not (self.menu and listing and listing.tournament) or listing.closed:
            return None
        rules = listing.rule_set or self.menu.rules.get(listing.rules)
        if not isinstance(rules, TournamentRules):
            return None
        return Standings(
            name=listing.table,
            rules=listing.rules,
            game=listing.game,
            state=Stage.GATHERING,
            entry=rules.entry,
            starts_with=rules.players or rules.seats,
            entry_open=True,
            opener=listing.opener,
            private=listing.private,
            tables=(listing.table,),
        )

    def entrance(self, table: str) -> str:
        """Whoever names any table of a tournament, even a broken one, enters at its first."""
        first = self.tables.get(first_table(table))
        return first.table if first and first.tournament else table

    def with_company(self, rules: str) -> list[Listing]:
        """The room's tables where someone sits already, and a person could still sit down."""
        return [self.tables[name] for name in self._with_company.get(rules, ())]

    def shard_for(self, join: Join, rules: str) -> int:
        """Where a new sitting goes. Every edge chooses alike, so that two who want a duel meet."""
        assert self.menu is not None
        wants_any = not (join.table or join.new_table or join.opens_a_table)
        if wants_any and is_tournament(self.menu.rules[rules]):
            return self._shard_of_tournament(rules, join.players)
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

    def _shard_of_tournament(self, rules: str, players: int | None) -> int:
        """That of one which takes entries, even while its dealer restarts, so that no field is split."""
        entering = [
            (players not in (None, each.starts_with), each.state is not Stage.GATHERING, each.name)
            for each in self._tournaments.in_progress()
            if each.rules == rules and each.entry_open and not is_own_table(each.name)
        ]
        if entering:
            return shard_of(min(entering)[-1]).number
        return self.open_shards[crc32(rules.encode()) % len(self.open_shards)]

    def terms(self, join: Join, rules: str) -> tuple[Terms | Refusal, OwnTable | None]:
        """For a new sitting; with the table that it is to open, if it asks for that."""
        assert self.menu is not None
        table = join.table
        if join.opens_a_table and table is not None:
            return _TWO_TABLES, None
        its_own = self.tables[table].rule_set if table in self.tables else None
        if not join.follows and (played := its_own or self.menu.rules.get(rules)) and is_tournament(played):
            return CANNOT_FOLLOW, None
        if its_own:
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
        tables = next(fill(self._best(request.game, request.rules, request.follows), room))
        if room < 0 or (tables and len(tables[0]) > room):
            return with_list(fields, "tables", ())
        return with_list(fuller, "tables", tables)

    def _on_menu(self, follows: bool) -> dict[str, Rules]:
        offered = self.menu.rules if self.menu else {}
        return {name: rules for name, rules in offered.items() if follows or not is_tournament(rules)}

    def _best(self, game: str | None, rules: str | None, follows: bool) -> list[bytes]:
        menu, key, on_menu = self.menu, (game, rules, follows), self._on_menu(follows).items()
        names = [name for name, its in on_menu if game in (None, its.game) and rules in (None, name)]
        if not (menu and names):
            return []
        if key not in self._offered:
            best = sorted(
                (own, self._lateness[name], full, name != menu.default, table_order(table))
                for name in names
                for own, full, _, table in self._ranks[name][:_MOST_OFFERED]
            )
            self._offered[key] = [self._written[place[-1]] for *_, place in best[:_MOST_OFFERED]]
        return self._offered[key]

    def page(self, request: Browse) -> bytes:
        if (key := (request.op, request.follows)) not in self._pages:
            self._pages[key] = list(fill(self._items(*key), _PAGE_BYTES))
        pages = self._pages[key]
        fields = {"op": request.op, **_label(request.xid), "page": request.page, "pages": len(pages)}
        return with_list(fields, request.op, pages[request.page] if request.page < len(pages) else ())

    def _items(self, op: str, follows: bool) -> list[bytes]:
        if op == "tournaments":
            return self._tournaments.listed()
        if op == "rules":
            return [_written_rules(name, rules) for name, rules in self._on_menu(follows).items()]
        listed = sorted(
            (own, self._lateness[rules], rules, length, table)
            for rules, ranks in self._ranks.items()
            for own, _, length, table in ranks
            if follows or not self.tables[table].tournament
        )
        return [self._written[table] for *_, table in listed]


def _written_rules(name: str, rules: Rules) -> bytes:
    """A tournament's `levels` and `payouts` are left out if a page cannot hold them."""
    data = to_json({"name": name, **rules.model_dump()})
    if len(data) > _PAGE_BYTES and isinstance(rules, TournamentRules):
        return to_json({"name": name, **rules._without_schedule().model_dump()})
    return data


def _is_listed(listing: Listing) -> bool:
    """A tournament is listed by its first table."""
    return not (listing.closed or listing.private) and listing.tournament in (None, listing.table)


def _label(xid: str | None) -> dict[str, str]:
    return {} if xid is None else {"xid": xid}


def _rank(listing: Listing) -> _Rank:
    return bool(listing.opener), not listing.free, len(listing.table), listing.table


def _seated(listing: Listing) -> int:
    return listing.seats - listing.free
