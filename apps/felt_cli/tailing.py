"""`felt tail`."""

import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json, to_json

from felt.errors import FeltError, unknown
from felt.limits import MAX_PAGE
from felt.records import UNREADABLE
from felt.streams import keys
from felt.streams.messages import read_feed
from felt.streams.store import START, Entry, read_heads
from felt.table.events import event_reader, event_types
from felt.table.story import Narrator
from felt_bank.ledger import Movement, read_entry
from felt_cli.banking import describe
from felt_cli.reading import Record
from felt_cli.stream_list import stream_keys
from felt_terminal.screen import Screen

_Item = tuple[dict[str, Any], list[str]]  # an event's fields, and its sentences
_LEAD_IN = 500  # entries read before the last few, to learn who sits where


@dataclass
class Tail:
    stream: str
    follow: bool
    types: list[str]
    round: int | None
    last: int | None
    as_json: bool
    _games: dict[str, str] = field(default_factory=dict)  # by the key of the table's log
    _shown: bool = False
    _narrators: dict[str, Narrator] = field(default_factory=dict)

    async def run(self, room: Record) -> None:
        self._games = {log.key: log.game for log in (await room.logs()).values()}
        key, screen = await self._key(room), Screen()
        self._check_types(key)
        after, kept = await self._start(room, key), deque[_Item](maxlen=self.last)
        async for entry in room.store.entries(key, after):
            after = entry.id
            kept.extend(self._items(key, entry))
            while self.last is None and kept:
                self._show(kept.popleft(), screen)
        for item in kept:
            self._show(item, screen)
        if not (self._shown or self.follow):
            print("No event matches.", file=sys.stderr)
        if self.follow and not room.running:
            print("The room is not running, so there is nothing to follow.", file=sys.stderr)
        while self.follow and room.running:
            for entry in (await room.store.read({key: after}, MAX_PAGE, 2)).get(key, ()):
                after = entry.id
                for item in self._items(key, entry):
                    self._show(item, screen)

    def _check_types(self, key: str) -> None:
        if key == keys.FEED or key in self._games or key == keys.LEDGER:
            known = list(Movement) if key == keys.LEDGER else event_types()
            for kind in self.types:
                if kind not in known:
                    raise unknown("event type", kind, known)

    async def _key(self, room: Record) -> str:
        known = [*await stream_keys(room.store), *(desk.dead for desk in keys.DESKS)]
        names = {
            key.partition("}:")[2].removeprefix("table:").removesuffix(":0"): key for key in reversed(known)
        }
        if self.stream not in known and self.stream not in names:
            raise FeltError(str(unknown("stream", self.stream, names)))
        return names.get(self.stream, self.stream)

    async def _start(self, room: Record, key: str) -> str:
        heads = await read_heads(room.store, keys.BANK if key == keys.LEDGER else keys.DEALER)
        if self.last is None or self.types or self.round or not (key == keys.LEDGER or key in self._games):
            return START
        return f"{max(0, heads.get(key, 0) - self.last - _LEAD_IN)}-0"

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
        if key == keys.FEED:
            for log in read_feed(entry.data).logs:
                yield from (self._event(log.table, log.game, bytes(data)) for data in log.events)
            return
        if not isinstance(fields := from_json(entry.data), dict):
            raise ValueError
        if key in self._games:
            yield self._event(key.rpartition(":")[2], self._games[key], entry.data)
        elif key == keys.LEDGER:
            posted = read_entry(entry.data)
            yield fields, [f"{entry.id.removesuffix('-0')}  {posted.name}: {describe(posted)}."]
        else:
            yield fields, [f"{entry.id}  {entry.data.decode()}"]

    def _event(self, table: str, game: str, data: bytes) -> _Item:
        event, fields = event_reader(game)(data), from_json(data)
        narrator = self._narrators.setdefault(table, Narrator(game, turns=True))
        return {**fields, "table": table}, [f"{table} {event.seq}  {line}" for line in narrator.tell(event)]

    def _show(self, item: _Item, screen: Screen) -> None:
        self._shown = True
        if self.as_json:
            print(to_json(item[0]).decode(), flush=self.follow)
        else:
            narrator = self._narrators.get(str(item[0].get("table")))
            for line in item[1]:
                screen.say(line, names=narrator.names if narrator else [line])
