"""How the tournament at a browser's table stands."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from felt.base.names import as_spelt, fold_name
from felt.client import FeltError, Player
from felt.engine.tournament.standings import Place, Stage, Standings
from felt.presentation.standings import finish_words, headline, winners

_POLL_SECONDS = 2


class TournamentNews:
    """`name` is the visitor's, who may be playing, out, or only watching."""

    def __init__(self, player: Player, name: str) -> None:
        self._player, self._name = player, name
        self._standings: Standings | None = None
        self._read_at = 0.0

    async def follow(self, changed: Callable[[], None]) -> None:
        """Until it is finished, since one who is out still wants to hear who won."""
        while self._player.tournament and not self._is_finished:
            with suppress(FeltError):  # as when nobody has entered yet
                self._standings, self._read_at = await self._player.standings(), time.monotonic()
                self._name = as_spelt(self._name, (stack.name for stack in self._standings.stacks))
                changed()
            await asyncio.sleep(_POLL_SECONDS)

    @property
    def _is_finished(self) -> bool:
        return self._standings is not None and self._standings.state is Stage.FINISHED

    def state(self) -> dict[str, object] | None:
        """`watch` is the table to look at for one who is out."""
        player, standings = self._player, self._standings
        if not player.tournament:
            return None
        elapsed = time.monotonic() - self._read_at
        is_in_use = standings is None or player.table in standings.tables
        return {
            "name": player.tournament,
            "headline": headline(standings, self._name, elapsed) if standings else [],
            "way_in": self._way_in(),
            "watch": None if self._is_finished else player.table if is_in_use else player.tournament,
        }

    def _way_in(self) -> str | None:
        """The label of the button that seats one who has no seat on this device."""
        standings, price = self._standings, f"for {self._player.rules.buy_in_limits()[0]:,}"
        if standings is None:
            return f"Enter {price}" if self._player.seat is None else None
        if any(stack.name == self._name for stack in standings.stacks) and not self._is_finished:
            return "Back to your seat" if self._player.seat is None else None
        if place := _place_of(self._name, standings):
            return f"Re-enter {price}" if place.may_reenter else None
        return f"Enter {price}" if standings.entry_open else None

    def ending(self) -> str | None:
        return ending(self._standings, self._name) if self._standings else None


def ending(standings: Standings, name: str) -> str | None:
    """A player's place and prize, which may change after they are out, and who won."""
    is_finished, won = standings.state is Stage.FINISHED, f"Won by {winners(standings)}."
    place = _place_of(name, standings)
    if standings.called_off and (place or is_finished):
        share = f", and you get {place.prize:,} chips" if place and place.prize else ""
        return f"The tournament is called off{share}."
    if place is None:
        return f"The tournament is over. {won}" if is_finished else None
    words = finish_words(place.place, place.prize, standings.entrants, provisional=standings.entry_open)
    return f"{words} {won}" if is_finished and place.place > 1 else words


def _place_of(name: str, standings: Standings) -> Place | None:
    return next((place for place in standings.places if fold_name(place.name) == fold_name(name)), None)
