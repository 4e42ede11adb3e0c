"""Bots in some of an arena's seats, for one round."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from felt.arena.bots import BotError, name_of
from felt.base.errors import RefusedError
from felt.engine.interface.bot import Bot, Choice
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.interface.view import View


class SeatedBots:
    """Each is shown what it has not yet seen before it is asked. `seen` is the arena's method."""

    def __init__(
        self, bots: Mapping[int, Bot], rules: Rules, seen: Callable[[int, int], Sequence[Event]]
    ) -> None:
        self._bots, self._seen = bots, seen
        self._shown = {seat: 0 for seat, bot in bots.items() if bot._watches(rules)}
        self._asked: Bot | None = None

    def bet(self, view: View) -> int:
        """A seat that has no bot bets the least."""
        return self._ask(view.seat).bet(view) if view.seat in self._bots else view.min_to

    def act(self, view: View) -> Choice:
        return self._ask(view.seat).act(view)

    def show_the_end(self) -> None:
        for seat in self._shown:
            self._ask(seat)

    def _ask(self, seat: int) -> Bot:
        self._asked = bot = self._bots[seat]
        for event in self._seen(seat, self._shown[seat]) if seat in self._shown else ():
            self._shown[seat] += 1
            bot.see(event)
        return bot

    @contextmanager
    def answerable(self) -> Iterator[None]:
        """A refusal is laid at the door of the bot that was asked last."""
        try:
            yield
        except RefusedError as refusal:
            if self._asked is None:
                raise
            raise BotError(f"{name_of(self._asked)} was refused: {refusal}") from None
