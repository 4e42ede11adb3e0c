"""What a page has missed, and how the last round and the sitting ended for its visitor."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from felt.base.names import as_spelt
from felt.client import FeltError, Player
from felt.client.player import session_of
from felt.engine.events import Departure, Joined, Left, Placed, RoundOpened
from felt.engine.interface.events import Dealt, Event, Settled
from felt.engine.player_events import Removed
from felt.presentation.finish import Finish
from felt.presentation.painter import Painter
from felt.presentation.seat import parting
from felt.presentation.standings import finish_words
from felt_web.history import whole_rounds

_MOST_EVENTS = 1000
_A_ROUND_BACK = 150  # events, which few rounds exceed
_PATIENCE_SECONDS = 10


async def missed_events(player: Player, since: tuple[str, int] | None) -> list[Event]:
    """From the round that the page last saw, up to the one in play, or as far as a limit allows."""
    live_after, events = session_of(player).welcome.after, list[Event]()
    if since and since[0] == player.table:
        after = max(0, since[1])
    else:
        after = max(0, live_after - _A_ROUND_BACK) if player.resumed else live_after
    with suppress(FeltError, TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            async for event in whole_rounds(player, after, min(live_after, after + _MOST_EVENTS)):
                if events and event.seq != events[-1].seq + 1:
                    break
                events.append(event)
    return events


@dataclass(frozen=True)
class Result:
    """`lines` are the sentences about this player alone, in a game that has such. `award` names winners."""

    round: int
    net: int
    lines: list[str]
    award: str


class Recap:
    """It goes by name and reads only what is public, so it serves one who is now a spectator."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.since = 0  # the `seq` after which the last round that was dealt opened
        self.result: Result | None = None
        self.left: Left | None = None
        self.finish = Finish()
        self._opened_after = self._dealt_round = 0
        self._removals: list[Removed] = []
        self._champion = self._award = ""

    def see(self, event: Event, painter: Painter) -> None:
        """Call it once the event is painted."""
        if isinstance(event, Joined | RoundOpened):
            self.name = as_spelt(self.name, (place.name for place in painter.scene.places.values()))
        self.finish.see(event, self.name)
        if painter.scene.result and not self._award:  # the round's first result is its main pot's
            self._award = " ".join(painter.scene.result)
        match event:
            case RoundOpened():
                self._opened_after = event.seq - 1
                # Failing a deal, the round in which they came, so that their going is not missed.
                self.since = self.since if self._dealt_round else self._opened_after
            case Dealt():
                self.since, self._dealt_round, self._award = self._opened_after, event.round, ""
            case Settled(name=self.name):
                lines = [line for seq, line in painter.log if seq == event.seq]
                own = [line for line in lines if line in painter.scene.result]
                self.result = Result(event.round, event.net, own, self._award)
            case Placed(place=1) if self.finish.place:
                self._champion = event.name
            case Removed(name=self.name):
                self._removals = [event]
            case Left(name=self.name, moved_to=None):
                self.left = event
            case Joined(name=self.name):
                self.left, self._removals, self._champion = None, [], ""

    def change_tables(self) -> None:
        self.result, self._dealt_round = None, 0

    def parting(self) -> str | None:
        """Why the seat is gone, and what became of its chips."""
        if (left := self.left) is None:
            return None
        if left.tournament:
            return self.finish.words(left)
        if (place := self.finish.place) and left.reason is Departure.FINISHED:
            won = f" {self._champion} has won it." if self._champion and place > 1 else ""
            return finish_words(place, left.chips) + won
        return (
            parting(left, self._removals) or f"You have left, and your {left.chips:,} chips are in the bank."
        )
