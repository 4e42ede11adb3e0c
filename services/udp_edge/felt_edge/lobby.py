"""What the room offers: the edge's copy of the dealer's tables and rule sets."""

from collections.abc import Iterable

from pydantic_core import to_json

from felt.errors import Code, unknown
from felt.limits import MAX_REPLY_BYTES
from felt.protocol.replies import Listing, fill, with_list
from felt.protocol.requests import Browse, Discover
from felt.records import encode
from felt.streams.messages import Refusal, Terms
from felt.table.menu import Menu, table_order

_PAGE_BYTES = MAX_REPLY_BYTES - 250  # the rest is for the longest xid and the other fields
_MOST_OFFERED = 12  # more never fit


class Lobby:
    def __init__(self) -> None:
        self.menu: Menu | None = None
        self.tables: dict[str, Listing] = {}
        self._offered: dict[tuple[str | None, str | None], list[bytes]] = {}
        self._pages: dict[str, list[list[bytes]]] = {}

    def update(self, menu: Menu | None, listings: Iterable[Listing]) -> None:
        changed = {listing.table: listing for listing in listings}
        if menu or changed:
            self.menu, self._offered, self._pages = menu or self.menu, {}, {}
            self.tables |= changed

    def terms(self, rules: str, table: str | None) -> Terms | Refusal:
        assert self.menu is not None
        if rules not in self.menu.rules or (table is not None and table not in self.tables):
            return self.no_such(rules, table)
        least, most = self.menu.rules[rules].buy_in_limits()
        return Terms(least=least, most=most)

    def no_such(self, rules: str, table: str | None) -> Refusal:
        assert self.menu is not None
        if rules in self.menu.off:
            message = self.menu.off[rules]
        elif table is None:
            message = str(unknown("rule set", rules, self.menu.rules))
        else:
            message = str(unknown("table", table, (f"{name}-1" for name in self.menu.rules)))
        return Refusal(code=Code.NO_SUCH_TABLE, message=message)

    def offer(self, request: Discover, cookie: str, limit: int) -> bytes:
        """As many tables as fit in `limit` bytes."""
        fields = {"op": "offer", **_label(request.xid), "cookie": cookie}
        fuller = fields | {"default": self.menu.default if self.menu else None}
        room = limit - len(with_list(fuller, "tables", ()))
        tables = next(fill(self._best(request.game, request.rules), room))
        if room < 0 or (tables and len(tables[0]) > room):
            return with_list(fields, "tables", ())
        return with_list(fuller, "tables", tables)

    def _best(self, game: str | None, rules: str | None) -> list[bytes]:
        menu = self.menu
        if menu is None or not any(
            game in (None, r.game) and rules in (None, n) for n, r in menu.rules.items()
        ):
            return []
        if (game, rules) not in self._offered:
            fit = [t for t in self._open() if game in (None, t.game) and rules in (None, t.rules)]
            fit.sort(key=lambda t: (not t.free, t.rules != menu.default))
            self._offered[game, rules] = [encode(listing) for listing in fit[:_MOST_OFFERED]]
        return self._offered[game, rules]

    def _open(self) -> list[Listing]:
        """A table whose rules were taken off the menu is listed only until its players have gone."""
        offered = self.menu.rules if self.menu else {}
        tables = (self.tables[name] for name in sorted(self.tables, key=table_order))
        return [table for table in tables if table.rules in offered or table.free < table.seats]

    def page(self, request: Browse) -> bytes:
        if request.op not in self._pages:
            if request.op == "tables":
                items = [encode(listing) for listing in self._open()]
            else:
                offered = self.menu.rules if self.menu else {}
                items = [to_json({"name": name, **rules.model_dump()}) for name, rules in offered.items()]
            self._pages[request.op] = list(fill(items, _PAGE_BYTES))
        pages = self._pages[request.op]
        fields = {"op": request.op, **_label(request.xid), "page": request.page, "pages": len(pages)}
        return with_list(fields, request.op, pages[request.page] if request.page < len(pages) else ())


def _label(xid: str | None) -> dict[str, str]:
    return {} if xid is None else {"xid": xid}
