"""One seat's way of playing, at a table of any game."""

from collections import deque

from felt.base.errors import unknown
from felt.engine.events import RoundOpened
from felt.engine.interface.bot import Advice, Bot, Cache
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.registry import installed_games

_STRATEGIES = ("basic", "counter", "exact")
_MAX_BACKLOG = 10_000  # events; the longest shoe takes far fewer


def bot_for(rules: Rules) -> Bot:
    """A client may meet a game that it has not installed."""
    game = installed_games().get(rules.game)
    return game.bot() if game else Bot()


def check_strategy(name: str) -> None:
    if name not in _STRATEGIES:
        raise unknown("strategy", name, _STRATEGIES)


class Strategy:
    """One seat's way of playing: `basic`, `counter` or `exact`. They differ only in blackjack.

    Show it each event in order. It knows nothing else, so it cannot use a card that has not been shown.
    """

    def __init__(self, name: str = "basic") -> None:
        check_strategy(name)
        self._name = name
        self._cache: Cache | None = None
        self._bots: dict[str, Bot] = {}  # by game
        self._round: list[Event] = []
        self._backlog: deque[Event] = deque(maxlen=_MAX_BACKLOG)  # only a question says which game this is

    def see(self, event: Event) -> None:
        if isinstance(event, RoundOpened):
            self._round = []
        self._round.append(event)
        self._backlog.append(event)

    def bet(self, rules: Rules, chips: int, unit: int | None = None) -> int:
        """A bet within the table's limits and `chips`: 1 to 12 of `unit`, by default the smallest bet."""
        return self._bot(rules)._bet(rules, chips, unit)

    def advise(self, rules: Rules, turn: Turn) -> Advice:
        """The answer to this seat's turn. It can take a part of a second, so keep it off an event loop."""
        return self._bot(rules).advise(rules, turn, self._round)

    def _advise_unheard(self, rules: Rules, turn: Turn) -> Advice:
        return self._bot(rules)._advise_unheard(rules, turn, self._round)

    def _bot(self, rules: Rules) -> Bot:
        """The game's own, once it has seen every event."""
        if rules.game not in self._bots:
            self._bots[rules.game] = bot_for(rules)._playing(self._name, self._cache)
        bot = self._bots[rules.game]
        while self._backlog:
            bot._see(self._backlog.popleft())
        return bot
