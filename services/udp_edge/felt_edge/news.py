"""One table's new events, as a dealer's commit brings them, and each viewer's copy of them."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import cast

from msgspec import Raw

from felt.base.records import Record, reader
from felt.engine.events import Left, RulesChanged
from felt.engine.interface.events import Event
from felt.engine.interface.game import Game
from felt.engine.registry import event_classes, event_reader, installed_games
from felt.engine.views import may_hold_secrets, view
from felt.messages.kinds import TableEvents
from felt.protocol.replies import wire_event

_FOLLOWED = (Left, RulesChanged)  # the edge's sessions change with these


class _Numbered(Record):
    seq: int


_read_numbered: Callable[[Raw], _Numbered] = reader(_Numbered)


@cache
def _passed_on_unread(name: str, game: Game | None) -> frozenset[str]:
    """Types of event. One that the edge does not know is not among them, so it is never passed on."""
    kinds = event_classes(name)
    return frozenset(kind.type for kind in kinds if not (kind in _FOLLOWED or may_hold_secrets(kind)))


class News:
    """Most events go to everyone as the dealer wrote them, and are not even decoded."""

    __slots__ = ("_secret", "_wire", "head", "read", "table")

    def __init__(self, log: TableEvents) -> None:
        """Raises one of UNREADABLE."""
        self.table, self.head = log.table, _read_numbered(log.events[-1]).seq
        self.read: list[Event] = []  # those that were decoded
        self._wire = cast(list[bytes], log.events)
        self._secret: list[tuple[int, Event]] = []  # each with its place in `_wire`
        unread = _passed_on_unread(log.game, installed_games().get(log.game))
        if log.types and unread.issuperset(log.types):
            return
        for index, (kind, data) in enumerate(log.typed_events()):
            if kind not in unread:
                self.read.append(event := event_reader(log.game)(data))
                if view(event, None) is not event:
                    self._secret.append((index, event))

    @property
    def is_public(self) -> bool:
        return not self._secret

    def seen_by(self, viewer: str | None) -> Sequence[bytes]:
        if not self._secret:
            return self._wire
        wire = self._wire.copy()
        for index, event in self._secret:
            wire[index] = wire_event(view(event, viewer))
        return wire
