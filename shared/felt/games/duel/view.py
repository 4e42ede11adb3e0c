"""What a seat knows of a duel."""

from felt.cards import Card
from felt.cards.totals import count
from felt.engine.interface.events import Event
from felt.engine.interface.view import Move, View
from felt.engine.interface.view_maker import ViewMaker
from felt.games.duel.events import DuelDealt, DuelHit, DuelStood, DuelTurn


class DuelViewMaker(ViewMaker):
    """`live` is the seats that may still draw."""

    def see(self, event: Event) -> None:
        if isinstance(event, DuelDealt):
            for hand in event.hands:
                self.hands[hand.seat] = hand.cards
                self.live += (hand.seat,)
        elif isinstance(event, DuelHit | DuelStood):
            self.moves += (Move(event.seat, event.action),)
            if isinstance(event, DuelHit):
                self.hands[event.seat] += (event.card,)
            if isinstance(event, DuelStood) or event.done:
                self.live = tuple(seat for seat in self.live if seat != event.seat)

    def view(self, turn: DuelTurn) -> View:
        hands = tuple(
            (Card.HIDDEN,) * len(cards) if self.rules.blind and seat != turn.seat else cards
            for seat, cards in enumerate(self.hands)
        )
        (total, soft), bets = count(turn.cards), tuple(self.bets)
        return View(
            self.rules,
            turn.seat,
            turn.actions,
            self.names,
            tuple(self.stacks),
            bets,
            bets,
            hands,
            self.live,
            self.moves,
            turn.cards,
            total=total,
            soft=soft,
        )
