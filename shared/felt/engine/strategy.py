"""One seat's way of playing, at a table of any game."""

from collections import deque

from felt.base.errors import unknown
from felt.engine.events import RoundOpened
from felt.engine.interface.bot import Advice, Bot, Cache, Choice
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.view import View
from felt.engine.interface.view_maker import view_to_bet
from felt.engine.registry import installed_games
from felt.engine.seat_views import view_at

STRATEGIES = ("basic", "counter", "exact")
_MAX_BACKLOG = 10_000  # events; the longest shoe takes far fewer


def bot_for(rules: Rules) -> Bot:
    """A client may meet a game that it has not installed."""
    game = installed_games().get(rules.game)
    return game.bot() if game else Bot()


def check_strategy(name: str) -> None:
    if name not in STRATEGIES:
        raise unknown("strategy", name, STRATEGIES)


class HouseStrategy(Bot):
    """One of the three strategies, at whatever game it finds: the game's own bot does the playing."""

    def __init__(self, name: str, cache: Cache | None = None) -> None:
        check_strategy(name)
        self._name, self._cache = name, cache
        self._bots: dict[str, Bot] = {}  # by game
        self._backlog: deque[Event] = deque(maxlen=_MAX_BACKLOG)  # only a question says which game this is

    def act(self, view: View) -> Choice:
        return self._bot(view.rules).act(view)

    def bet(self, view: View) -> int:
        bot = self._bot(view.rules)
        bot._unit = self._unit
        return bot.bet(view)

    def see(self, event: Event) -> None:
        self._backlog.append(event)

    def _advice(self, view: View) -> Advice:
        return self._bot(view.rules)._advice(view)

    def _watches(self, rules: Rules) -> bool:
        return self._bot(rules)._watches(rules)

    def _bot(self, rules: Rules) -> Bot:
        """The game's own, once it has seen every event."""
        if rules.game not in self._bots:
            self._bots[rules.game] = bot_for(rules)._playing(self._name, self._cache)
        bot = self._bots[rules.game]
        while self._backlog:
            bot.see(self._backlog.popleft())
        return bot


class Strategy:
    """One seat's way of playing: `basic`, `counter` or `exact`. They differ only in blackjack.

    Show it each event in order. It knows nothing else, so it cannot use a card that has not been shown.
    """

    def __init__(self, name: str = "basic") -> None:
        self._bot = HouseStrategy(name)
        self._round: list[Event] = []

    def see(self, event: Event) -> None:
        if isinstance(event, RoundOpened):
            self._round = []
        self._round.append(event)
        self._bot.see(event)

    def bet(self, rules: Rules, chips: int, unit: int | None = None) -> int:
        """A bet within the table's limits and `chips`: 1 to 12 of `unit`, by default the smallest bet."""
        self._bot._unit = unit
        return self._bot.bet(view_to_bet(rules, 0, ("player",), (chips,)))

    def advise(self, rules: Rules, turn: Turn) -> Advice:
        """The answer to this seat's turn. It can take a part of a second, so keep it off an event loop."""
        return self._bot._advice(view_at(rules, turn, self._round))
