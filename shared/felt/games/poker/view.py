"""What a seat knows of a hand of hold'em or Omaha."""

from collections.abc import Sequence
from typing import Any

from felt.cards import Card
from felt.engine.interface.events import Event
from felt.engine.interface.view import Move, Pot, View
from felt.engine.interface.view_maker import ViewMaker, as_text
from felt.games.poker import events as e
from felt.games.poker.betting import Betting, Bettor


class PokerView(View, frozen=True, gc=False):
    _dead_antes: tuple[int, ...] = ()  # by seat: what was paid, and buys no share of a side pot

    @property
    def pots(self) -> tuple[Pot, ...]:
        players = [
            Bettor(
                seat, 0, total=paid - self.bets[seat] - self._dead_antes[seat], folded=seat not in self.live
            )
            for seat, paid in enumerate(self.paid)
        ]
        betting = Betting(players, min_bet=0)
        betting.dead = sum(self._dead_antes)
        return tuple(Pot(chips, tuple(player.seat for player in among)) for chips, among in betting.pots())


class PokerViewMaker(ViewMaker):
    def __init__(self, rules: Any, names: tuple[str, ...], chips: Sequence[int], bets: Sequence[int]) -> None:
        super().__init__(rules, names, chips, bets)
        self._paid, self._dead_antes = list(bets), tuple(bets)
        self._street = "preflop"
        self._board: tuple[Card, ...] = ()
        self._hands_seen_by: dict[int, tuple[tuple[Card, ...], ...]] = {}

    def see(self, event: Event) -> None:
        # The commonest come first, and `type` is several times as quick as `match`.
        if type(event) is e.HoldemTurn:
            pass
        elif type(event) is e.Checked:
            self.moves += (Move(event.seat, "check", None, self._street),)
        elif type(event) is e.Turned:
            self._street, self._board, self.bets = str(event.street), event.board, [0] * len(self.bets)
        elif type(event) is e.Posted:
            self._post(event)
        elif type(event) is e.Called:
            self.moves += (Move(event.seat, "call", None, self._street),)
            self._bet(event.seat, event.amount)
        elif type(event) is e.Raised:
            self.moves += (Move(event.seat, "raise", event.to, self._street),)
            self._bet(event.seat, event.amount)
        elif type(event) is e.Folded:
            self.moves += (Move(event.seat, "fold", None, self._street),)
            self.live = tuple([seat for seat in self.live if seat != event.seat])
        elif type(event) is e.Returned:
            self._bet(event.seat, -event.amount)
        elif type(event) is e.HoldemDealt:
            self._dealt, self.live = event, tuple([hand.seat for hand in event.hands])
            for hand in event.hands:
                self.hands[hand.seat] = (Card.HIDDEN,) * len(hand.cards)

    def _bet(self, seat: int, chips: int) -> None:
        self.stacks[seat] -= chips
        self.bets[seat] += chips
        self._paid[seat] += chips

    def _post(self, event: e.Posted) -> None:
        self._bet(event.seat, event.amount)
        if event.kind == "ante":
            self.bets[event.seat] -= event.amount
            if not self.rules.ante:  # so it is the big blind's, for the whole table
                self._dead_antes = tuple(event.amount * (s == event.seat) for s in range(len(self.names)))

    def view(self, turn: e.HoldemTurn) -> View:
        seat = turn.seat
        hands = self._hands_seen_by.get(seat) or self._first_look(seat)
        return PokerView(
            self.rules,
            seat,
            as_text(turn.actions),
            self.names,
            tuple(self.stacks),
            tuple(self.bets),
            tuple(self._paid),
            hands,
            self.live,
            self.moves,
            hands[seat],
            turn.min_to,
            turn.max_to,
            turn.to_call,
            turn.pot,
            self._board,
            self._street,
            self._dealt.button,
            self._dealt.blinds,
            _dead_antes=self._dead_antes,
        )

    def _first_look(self, seat: int) -> tuple[tuple[Card, ...], ...]:
        """No hand is shown while anyone has a move to make."""
        hands = list(self.hands)
        for hand in self._dealt.hands:
            if hand.seat == seat:
                hands[seat] = hand.cards
        self._hands_seen_by[seat] = seen = tuple(hands)
        return seen
