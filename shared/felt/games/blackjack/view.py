"""What a seat knows of a round of blackjack."""

from felt.engine.interface.events import Event, Moved
from felt.engine.interface.view import Move, View
from felt.engine.interface.view_maker import ViewMaker, as_text
from felt.games.blackjack import events as e


class BlackjackViewMaker(ViewMaker):
    """A seat's entry in `hands` is all its cards in the order dealt, though they may have been split."""

    def see(self, event: Event) -> None:
        if type(event) is e.BlackjackDealt:
            self._first_bets = tuple(self.bets)
            for hand in event.hands:
                self.hands[hand.seat] = hand.cards
                self.live += (hand.seat,)
        elif type(event) is e.Drew:
            self.hands[event.seat] += (event.card,)
        elif isinstance(event, Moved):
            self.moves += (Move(event.seat, str(event.action)),)
            if type(event) is e.Hit or type(event) is e.Doubled:
                self.hands[event.seat] += (event.card,)
            if type(event) is e.Doubled or type(event) is e.Split:
                self._stake(event.seat, self._first_bets[event.seat])
            elif type(event) is e.Insured:
                self._stake(event.seat, event.stake)

    def _stake(self, seat: int, chips: int) -> None:
        self.stacks[seat] -= chips
        self.bets[seat] += chips

    def view(self, turn: e.BlackjackTurn) -> View:
        bets = tuple(self.bets)
        return View(
            self.rules,
            turn.seat,
            as_text(turn.actions),
            self.names,
            tuple(self.stacks),
            bets,
            bets,
            tuple(self.hands),
            self.live,
            self.moves,
            turn.cards,
            up=turn.up,
            total=turn.total,
            soft=turn.soft,
            hand=turn.hand,
        )
