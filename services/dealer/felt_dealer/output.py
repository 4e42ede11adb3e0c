"""What the dealer has decided since its last commit, and how that is written."""

from collections.abc import Sequence

from pydantic import BaseModel
from pydantic_core import to_json

from felt.cards import Card
from felt.games.events import Event
from felt.protocol.replies import Listing, with_list
from felt.streams import keys
from felt.streams.messages import CommandAnswer, OpeningAnswer, Refusal, Void, encode
from felt.streams.store import Batch, Kind
from felt.table.events import event_json
from felt.table.menu import Menu


class Visit(BaseModel, frozen=True):
    """Who speaks for a sitting. Its last refusal is kept too, so that it stays final across a crash."""

    link: str
    xid: str
    refused_id: int = 0
    refusal: Refusal | None = None


class VaultEntry(BaseModel, frozen=True):
    shoe: int
    order: Sequence[Card]


class Output:
    def __init__(self) -> None:
        self.events: dict[tuple[str, str], list[Event]] = {}  # by table and game
        self.vaults: dict[str, VaultEntry] = {}
        self.listings: dict[str, Listing] = {}
        self.visits: dict[int, Visit | None] = {}
        self.answers: list[OpeningAnswer | CommandAnswer] = []
        self.voids: list[Void] = []
        self.menu: Menu | None = None

    def write(self, batch: Batch) -> int:
        logs = [self._write_log(table, game, events, batch) for (table, game), events in self.events.items()]
        for table, secret in self.vaults.items():
            batch.append(keys.vault(table), Kind.LOG, "shoe", encode(secret), keep=1)
        for table, listing in self.listings.items():
            batch.set(keys.TABLES, table, encode(listing))
        for sitting, visit in self.visits.items():
            batch.set(keys.VISITS, str(sitting), None if visit is None else encode(visit))
        if self.menu:
            batch.set(keys.LOBBY, "menu", encode(self.menu))
        news = {"voids": self.voids, "tables": list(self.listings.values()), "menu": self.menu}
        if not (logs or self.answers or any(news.values())):
            return 0
        rest = to_json({"answers": self.answers} | {k: v for k, v in news.items() if v}, exclude_none=True)
        batch.append(keys.FEED, Kind.RELAY, "commit", b'{"logs":[%s],%s' % (b",".join(logs), rest[1:]))
        return max(1, sum(map(len, self.events.values())))

    @staticmethod
    def _write_log(table: str, game: str, events: list[Event], batch: Batch) -> bytes:
        """Each event is encoded once, for both the table's log and the feed."""
        key, encoded = keys.table_log(table), [event_json(event) for event in events]
        for event, data in zip(events, encoded, strict=True):
            batch.append(key, Kind.LOG, event.type, data)
        assert batch.appends[key].after + 1 == events[0].seq
        return with_list({"table": table, "game": game}, "events", encoded)
