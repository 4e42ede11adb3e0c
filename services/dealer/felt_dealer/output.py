"""What the dealer has decided since its last commit, and how that is written."""

from msgspec import Raw, field

from felt.base import metrics
from felt.base.records import Record, encode
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.engine.menu import Menu
from felt.engine.tournament.sheet import Sheet
from felt.engine.tournament.standings import Stage, Standings
from felt.messages import keys
from felt.messages.batch import Batch, Kind
from felt.messages.kinds import (
    CommandAnswer,
    FeedEntry,
    OpeningAnswer,
    Refusal,
    Refused,
    RollCall,
    TableEvents,
    Void,
)
from felt.protocol.replies import Listing, wire_event

_REFUSALS_KEPT = 200  # of each table
_NOTHING = FeedEntry(logs=[])


class Visit(Record):
    """Who speaks for a sitting. Its last refusal is kept too, so that it stays final across a crash."""

    client_id: str = field(name="link")
    xid: str
    refused_id: int = 0
    refusal: Refusal | None = None


class Output:
    def __init__(self) -> None:
        self.events: dict[tuple[str, str], list[Event]] = {}  # by table and game
        self.vaults: dict[str, bytes] = {}
        self.listings: dict[str, Listing] = {}
        self.visits: dict[int, Visit | None] = {}
        self.answers: list[OpeningAnswer | CommandAnswer] = []
        self.voids: list[Void] = []
        self.refusals: list[tuple[str, Refused]] = []  # each with its table
        self.menu: Menu | None = None
        self.paused: bool | None = None  # the whole shard, if the host has just changed that
        self.roll_call: RollCall | None = None
        self.sheets: dict[str, Sheet] = {}
        self.standings: dict[str, Standings] = {}

    def write(self, batch: Batch) -> dict[str, int]:
        shard = batch.writer
        assert isinstance(shard, keys.Shard)
        logs = [self._write_log(table, game, events, batch) for (table, game), events in self.events.items()]
        for table, secret in self.vaults.items():
            batch.append(keys.vault(table), Kind.LOG, "shoe", secret, keep=1)
        for table, listing in self.listings.items():
            batch.set(shard.tables, table, encode(listing))
        for sitting, visit in self.visits.items():
            batch.set(shard.visits, str(sitting), None if visit is None else encode(visit))
        for table, refused in self.refusals:
            batch.append(keys.refusals(table), Kind.RELAY, "refused", encode(refused), keep=_REFUSALS_KEPT)
        if self.menu:
            batch.set(shard.lobby, "menu", encode(self.menu))
        if self.paused is not None:
            batch.set(shard.lobby, "paused", b"1" if self.paused else None)
        self._write_tournaments(shard, batch)
        metrics.MOVES.add(sum(type(a) is CommandAnswer and a.refusal is None for a in self.answers))
        commit = FeedEntry(
            logs=logs,
            answers=self.answers,
            voids=self.voids,
            tables=list(self.listings.values()),
            menu=self.menu,
            roll_call=self.roll_call,
            standings=list(self.standings.values()),
        )
        if commit == _NOTHING:
            return {}
        batch.append(shard.feed, Kind.RELAY, "commit", encode(commit))
        # A line of the standings takes about the room of an event, and the feed is trimmed by their count.
        lines = sum(standings.entrants for standings in self.standings.values())
        return {shard.feed: max(1, lines + sum(map(len, self.events.values())))}

    def _write_tournaments(self, shard: keys.Shard, batch: Batch) -> None:
        for name, sheet in self.sheets.items():
            batch.set(shard.directors, name, None if sheet.finished else encode(sheet))
        for name, standings in self.standings.items():
            is_over = standings.state is Stage.FINISHED
            batch.set(
                shard.tournaments, name, encode(standings) if standings.entrants and not is_over else None
            )
            if is_over:
                batch.set(shard.finished, name, encode(standings))

    @staticmethod
    def _write_log(table: str, game: str, events: list[Event], batch: Batch) -> TableEvents:
        """An event is encoded once for both the table's log and the feed, unless the feed's is shorter."""
        types, entries, relayed = [], [], []
        for event in events:
            kind, data = event.type, encode(event)
            types.append(kind)
            entries.append((kind, data))
            relayed.append(Raw(wire_event(event) if kind == RoundOpened.type else data))
        head = batch.extend_log(keys.table_log(table), entries)
        assert head == events[-1].seq
        return TableEvents(table=table, game=game, events=relayed, types=types)
