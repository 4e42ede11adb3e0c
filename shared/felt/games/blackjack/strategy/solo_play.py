"""One player with a bottomless stack, playing for ever. Each round gives its first bet and its net."""

from collections.abc import Iterator, Sequence

from felt.base.limits import MAX_CHIPS
from felt.cards import Card
from felt.cards.shoe import ShuffledShoe
from felt.engine.commands import Move, Ready, Sit
from felt.engine.events import CardSource
from felt.engine.interface.bot import Bot, read_choice, whole_chips
from felt.engine.interface.events import Event
from felt.engine.interface.game import Entrant
from felt.engine.interface.view_maker import view_to_bet
from felt.engine.table import Table, first_round
from felt.engine.views import view
from felt.games.blackjack.events import BlackjackSettled, BlackjackTurn
from felt.games.blackjack.round import BlackjackRound
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.memory import Memory
from felt.games.blackjack.strategy.strategies import StrategyBot
from felt.games.blackjack.view import BlackjackViewMaker

_NAMES = ("player",)
_STACK = MAX_CHIPS // 2  # so that no move is ever beyond it


def at_a_table(rules: BlackjackRules, shoe: ShuffledShoe, bot: Bot) -> Iterator[tuple[int, int]]:
    """For any bot. Raises RefusedError if it bets or moves against the rules."""
    opened = first_round("simulation-1", "simulation", rules, at=0)
    table = Table(opened, shoe)
    state, watches = table.state, bot._watches(rules)

    def shown(events: list[Event]) -> list[Event]:
        for event in events if watches else ():
            bot.see(view(event, _NAMES[0]))
        return events

    shown([opened, *table.begin(), *table.handle(Sit(_NAMES[0], 1, _STACK), 0)])
    while True:
        before = state.seats[0].chips
        bet = whole_chips(bot.bet(view_to_bet(rules, 0, _NAMES, (before,))))
        events = shown(table.handle(Ready(0, None, state.round, bet), 0))
        views = BlackjackViewMaker(rules, _NAMES, (before,), (bet,))
        while turn := state.turn:
            assert isinstance(turn, BlackjackTurn)
            for event in events:
                views.see(event)
            action, to = read_choice(bot.act(views.view(turn)))
            events = shown(table.handle(Move(0, None, turn.seq, action, to), 0))
        yield bet, state.seats[0].chips - before


def without_a_table(rules: BlackjackRules, shoe: ShuffledShoe, bot: StrategyBot) -> Iterator[tuple[int, int]]:
    """The same results from the game's round alone. Felt's strategies need no view, and keep the rules."""
    luck, watches, memory = _Luck(rules, shoe, bot._memory), bot._watches(rules), bot._memory
    player, (least, most) = Entrant(0, _NAMES[0], 1, _STACK, 0), rules.bet_limits()
    while True:
        luck.open_round()
        if watches or not player.bet:  # one who counts nothing bets flat
            memory.clear_table()
            player.bet = bot.stake(rules, least, most)
        play = BlackjackRound(rules, (player,), {})
        while type(event := play.proceed(luck)) is not BlackjackSettled:
            assert event is not None
            if type(event) is BlackjackTurn:
                play.evolve(event)
                event = play.decide(event, bot.move(rules, event), None, luck)
            play.evolve(event)
            if watches:
                memory.take_in(event)
        yield player.bet, event.net


class _Luck:
    """Deals a shoe as a table's croupier does, and tells the player's memory of each shuffle."""

    def __init__(self, rules: BlackjackRules, shoe: ShuffledShoe, memory: Memory) -> None:
        self._shoe, self._memory = shoe, memory
        self._shuffle, self._decks, self._cut = rules.shuffler(), rules.decks, rules.shoe_cut()
        self._position = self._discards = self._cut

    def open_round(self) -> None:
        if self._position >= self._cut:
            self._shoe.renew(self._shuffle, self._decks)
            self._memory.shuffled(CardSource.NEW_SHOE)
            self._position = 0
        self._discards = self._position

    def card(self) -> Card:
        try:
            card = self._shoe.order[self._position]
        except IndexError:
            self._shoe.extend(self._shuffle, self._discards)
            self._memory.shuffled(CardSource.DISCARDS if self._discards else CardSource.FRESH_DECK)
            card, self._discards = self._shoe.order[self._position], 0
        self._position += 1
        return card

    def _pick(self, options: Sequence[int]) -> int:
        return self._shoe.pick(options)
