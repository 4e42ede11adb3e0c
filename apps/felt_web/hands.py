"""My hands: a player's past rounds, newest first, read back from the tables at which they sat."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from felt.base.errors import Code
from felt.client import Player, RefusedError
from felt.client.player import session_of
from felt.client.standings_reader import standings_at
from felt.engine.events import Joined, RoundOpened
from felt.engine.interface.events import Event, Settled
from felt.engine.interface.scene import Place, Scene
from felt.engine.menu import rules_of_table
from felt.presentation.painter import Painter
from felt.protocol.statements import Stay
from felt_web.accounts import Account, found_room
from felt_web.game_words import full_title
from felt_web.history import last_event_at, rounds_backwards
from felt_web.room_client import RoomClient
from felt_web.visitor import Message, Visitor

_ROUNDS_AT_A_TIME = 25


@dataclass
class _Bookmark:
    """A sitting is read on backwards from event `last`, or else from time `at`, or else from its newest."""

    sitting: int
    table: str
    last: int | None = None
    at: int | None = None


async def my_hands(visitor: Visitor, first: Message, room: RoomClient) -> None:
    room.limits.count_join(visitor.address)
    account = Account(visitor, first, room)
    statement = await account.statement()
    bookmarks = deque([await _end_of(stay, statement.name, first, room) for stay in statement.stays])
    reader = _Reader(account, bookmarks)
    while True:
        await reader.read_on()
        visitor.show(
            lambda: {"show": "hands", "hands": reader.hands, "more": bool(bookmarks), "gaps": reader.has_gaps}
        )
        await visitor.receive()
        room.limits.count_join(visitor.address)


async def _end_of(stay: Stay, name: str, first: Message, room: RoomClient) -> _Bookmark:
    """The bank does not hear of moves, so the standings say where a tournament's player now sits."""
    table = stay.table
    if stay.left is None:
        with suppress(RefusedError):  # it is no tournament
            standings = await standings_at(
                found_room(room), table, first.code, host=room.host, encrypt=room.encrypt
            )
            table = next((stack.table for stack in standings.stacks if stack.name == name), table)
    return _Bookmark(stay.sitting, table, stay.left)


class _Reader:
    """It holds a place at a table only while it reads."""

    def __init__(self, account: Account, bookmarks: deque[_Bookmark]) -> None:
        self._account, self._bookmarks = account, bookmarks
        self._reached: dict[str, int] = {}  # by table: all events past this one have been read
        self._rounds_to_go = 0
        self.hands: list[dict[str, object]] = []
        self.has_gaps = False

    async def read_on(self) -> None:
        self._rounds_to_go = _ROUNDS_AT_A_TIME
        while self._bookmarks and self._rounds_to_go > 0:
            try:
                async with self._account.reading(self._bookmarks[0].table) as spectator:
                    await self._read_at(spectator, self._bookmarks[0])
            except RefusedError as refusal:
                if refusal.code not in (Code.ARCHIVED, Code.NO_SUCH_TABLE):
                    raise
                self._give_up()

    async def _read_at(self, spectator: Player, bookmark: _Bookmark) -> None:
        """Until enough is read, or the player's coming to this table is."""
        if bookmark.last is None:
            head = session_of(spectator).connection.head
            last = head if bookmark.at is None else await last_event_at(spectator, bookmark.at)
            bookmark.last = min(last, self._reached.get(bookmark.table, last))
        async for events in rounds_backwards(spectator, bookmark.last):
            self._rounds_to_go -= 1
            if hand := _hand(spectator, events, bookmark.sitting):
                self.hands.append(hand)
            bookmark.last = events[0].seq - 1
            for event in reversed(events):
                if isinstance(event, Joined) and event.sitting == bookmark.sitting:
                    self._came(event, self._bookmarks.popleft())
                    return
            if self._rounds_to_go <= 0:
                return
        self._give_up()

    def _came(self, joined: Joined, bookmark: _Bookmark) -> None:
        if joined.moved_from:
            self._reached[bookmark.table] = joined.seq - 1
            self._bookmarks.appendleft(_Bookmark(bookmark.sitting, joined.moved_from, at=joined.at))

    def _give_up(self) -> None:
        self._bookmarks.popleft()
        self.has_gaps = True


def _hand(spectator: Player, events: list[Event], sitting: int) -> dict[str, object] | None:
    opened = events[0]
    assert isinstance(opened, RoundOpened)
    painter = Painter(opened.game, spectator.rules.seats)
    for event in events:
        painter.add(event)
    settled = next((each for each in events if isinstance(each, Settled) and each.sitting == sitting), None)
    if settled is None:
        return None
    scene = painter.scene
    place = scene.departed.get(settled.seat) or scene.places.get(settled.seat)
    return {
        "sitting": sitting,
        "table": spectator.table,
        "title": full_title(opened.game, rules_of_table(spectator.table)),
        "tournament": settled.tournament,
        "round": settled.round,
        "at": settled.at,
        "cards": [hand.cards for hand in place.hands] if place else [],
        "centre": scene.centre.cards,
        "centre_name": scene.centre_name,
        "outcome": _outcome(place, scene) if place else "",
        "net": settled.net,
    }


def _outcome(place: Place, scene: Scene) -> str:
    if place.folded:
        return "Folded"
    against = f" against {scene.centre.label}" if scene.centre.label and not scene.has_pot else ""
    labels = [hand.label and hand.label.partition(",")[0] + against for hand in place.hands]
    told = zip(place.hands, labels, strict=True)
    return ", ".join(" · ".join(filter(None, (hand.outcome, label))) for hand, label in told)
