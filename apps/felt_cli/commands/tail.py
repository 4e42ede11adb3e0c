import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic_core import from_json, to_json
from typer import Argument, Option

from felt.base.errors import UNREADABLE, FeltError, unknown
from felt.engine.registry import event_reader, event_types
from felt.messages import keys
from felt.messages.kinds import read_feed
from felt.presentation.story import Narrator
from felt.storage.archive.history import is_record
from felt.storage.store import Entry, read_shards, read_writers
from felt.storage.table_logs import TableLog
from felt_bank.ledger import Movement, read_entry
from felt_bank.snapshot import ledger_head
from felt_cli import options
from felt_cli.all_tables import AllTablesReader
from felt_cli.ledger_words import describe
from felt_cli.room_record import RoomRecord, on_room
from felt_cli.stream_readers import LogReader, StreamReader, stream_keys
from felt_terminal.screen import Screen

_Item = tuple[dict[str, Any], list[str]]  # an event's fields, and its sentences
_LEAD_IN = 500  # entries read before the last few, to learn who sits where


@on_room()
async def tail(
    room: RoomRecord,
    stream: Annotated[str, Argument(help="A table, ledger, feed (all tables) or any stream's key.")] = "feed",
    follow: Annotated[bool, Option("--follow", "-f", help="Go on printing new events.")] = False,
    types: Annotated[
        list[str] | None, Option("--type", metavar="TYPE", help="Only events of this type.")
    ] = None,
    round_number: options.Round = None,
    last: Annotated[
        int | None, Option("--last", "-n", metavar="N", min=0, help="Only the last N; 20 with --follow.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    last = 20 if follow and last is None else last
    await Tail(stream, follow, types or [], round_number, last, as_json).run(room)


@dataclass
class Tail:
    stream: str
    follow: bool
    types: list[str]
    round: int | None
    last: int | None
    as_json: bool
    _logs: dict[str, TableLog] = field(default_factory=dict)  # by key
    _feeds: list[str] = field(default_factory=list)
    _screen: Screen = field(default_factory=Screen)
    _shown: bool = False
    _narrators: dict[str, Narrator] = field(default_factory=dict)

    async def run(self, room: RoomRecord) -> None:
        self._logs = {log.key: log for log in (await room.logs()).values()}
        self._feeds = [shard.feed for shard in await read_shards(room.store)]
        key = await self._key(room)
        self._check_types(key)
        reader, kept = await self._reader(room, key), deque[_Item](maxlen=self.last)
        take = self._show if self.last is None else kept.extend
        with room.progress("Reading", reader.size, printing=self.last is None):
            async for entry in reader.stored():
                take(self._items(key, entry))
        self._show(kept)
        if not (self._shown or self.follow):
            print("No event matches.", file=sys.stderr)
        if self.follow and not room.running:
            print("The room is not running, so there is nothing to follow.", file=sys.stderr)
        elif self.follow:
            await reader.follow(lambda entry: self._show(self._items(key, entry)))

    def _check_types(self, key: str) -> None:
        if key in self._feeds or is_record(key):
            known = list(Movement) if key == keys.LEDGER else event_types()
            for kind in self.types:
                if kind not in known:
                    raise unknown("event type", kind, known)

    async def _key(self, room: RoomRecord) -> str:
        known = [*await stream_keys(room.store), *(writer.dead for writer in await read_writers(room.store))]
        names = {
            key.partition("}:")[2].removeprefix("table:").removesuffix(":0"): key for key in reversed(known)
        }
        if self.stream not in known and self.stream not in names:
            raise FeltError(str(unknown("stream", self.stream, names)))
        return names.get(self.stream, self.stream)

    async def _reader(self, room: RoomRecord, key: str) -> AllTablesReader | LogReader | StreamReader:
        newest = None if self.last is None or self.types or self.round else self.last
        if self.stream == "feed":
            return await AllTablesReader.open(room.history, None if newest is None else newest + _LEAD_IN)
        if not is_record(key):
            return StreamReader(room.store, [key])
        log = self._logs.get(key)
        first, last = 1, log.head if log else await ledger_head(room.store)
        if log and self.round:
            first = await log.start_of(self.round)
            last = last if self.follow else await log.start_of(self.round + 1) - 1
        elif newest is not None:
            first = max(1, last + 1 - newest - (_LEAD_IN if log else 0))
        return LogReader(room.history, key, first, last)

    def _items(self, key: str, entry: Entry) -> list[_Item]:
        try:
            items = list(self._read(key, entry))
        except UNREADABLE:
            text = entry.data.decode(errors="replace")
            items = [({"id": entry.id, "unreadable": text}, [f"{entry.id} cannot be read: {text[:200]}"])]
        return [
            (fields, lines)
            for fields, lines in items
            if (not self.types or fields.get("type", fields.get("kind")) in self.types)
            and self.round in (None, fields.get("round"))
        ]

    def _read(self, key: str, entry: Entry) -> Iterator[_Item]:
        if key in self._feeds:
            for log in read_feed(entry.data).logs:
                yield from (self._event(log.table, log.game, bytes(data)) for data in log.events)
            return
        if not isinstance(fields := from_json(entry.data), dict):
            raise ValueError
        if table := self._logs.get(key):
            yield self._event(table.table, table.game, entry.data)
        elif key == keys.LEDGER:
            posted = read_entry(entry.data)
            yield fields, [f"{entry.id.removesuffix('-0')}  {posted.name or 'The room'}: {describe(posted)}."]
        else:
            yield fields, [f"{entry.id}  {entry.data.decode()}"]

    def _event(self, table: str, game: str, data: bytes) -> _Item:
        event, fields = event_reader(game)(data), from_json(data)
        if not (narrator := self._narrators.get(table)):
            narrator = self._narrators[table] = Narrator(game, turns=True)
        return {**fields, "table": table}, [
            line.after(f"{table} {event.seq}  ") for line in narrator.tell(event)
        ]

    def _show(self, items: Iterable[_Item]) -> None:
        for fields, lines in items:
            self._shown = True
            if self.as_json:
                print(to_json(fields).decode(), flush=self.follow)
            else:
                for line in lines:
                    self._screen.say(line)
