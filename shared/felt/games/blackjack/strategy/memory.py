"""What one player can know of a blackjack shoe."""

from operator import sub

from felt.cards import Card
from felt.cards.odds.ranks import ACE, TEN, Shoe, ShoeError, fresh_shoe
from felt.cards.totals import POINTS
from felt.engine.events import CardSource, RoundOpened, Shuffled
from felt.engine.interface.events import Event
from felt.engine.interface.view import View
from felt.games.blackjack import events as e
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.values import turn_values

_TAKE_A_CARD = frozenset((e.Hit, e.Doubled, e.Drew, e.Revealed, e.DealerDrew))


class Memory:
    """The cards shown since the shuffle, or since this player came.

    A card that was dealt unseen is as likely to be anything as one still in the shoe, so it is counted with
    those. That is all that joining in mid-shoe needs.
    """

    def __init__(self) -> None:
        self.round: list[Event] = []
        self._gone = [0] * 10
        self._on_table = [0] * 10
        self._added_decks = 0
        self._seq = 0

    def see(self, event: Event) -> None:
        """The event may be from the full log: a hole card counts only once it is turned over."""
        if event.seq != self._seq + 1:  # what was missed may have been a shuffle
            self.forget()
        self._seq = event.seq
        self.take_in(event)

    def take_in(self, event: Event) -> None:
        """The same, where no event can have been missed."""
        self.round.append(event)
        kind = type(event)  # a simulation comes here for every event, and this is quicker than `match`
        if kind in _TAKE_A_CARD:
            self._note(event.card)  # type: ignore[attr-defined]
        elif type(event) is e.BlackjackDealt:
            self._note(event.dealer[0])
            for hand in event.hands:
                for card in hand.cards:
                    self._note(card)
        elif kind is RoundOpened:
            self.clear_table()
            self.round.append(event)
        elif type(event) is Shuffled:
            self.shuffled(event.source)

    def shuffled(self, source: CardSource) -> None:
        if source is CardSource.NEW_SHOE:
            self.forget()
        else:  # every card that is not on the table is to come again
            self._gone = list(self._on_table)
            self._added_decks += source is CardSource.FRESH_DECK

    def clear_table(self) -> None:
        self.round, self._on_table = [], [0] * 10

    def forget(self) -> None:
        self._gone, self._added_decks = [0] * 10, 0

    def _note(self, card: Card) -> None:
        if points := POINTS[card]:
            self._gone[points - 1] += 1
            self._on_table[points - 1] += 1

    def unseen(self, rules: BlackjackRules) -> Shoe:
        return self._less(rules.decks, self._gone)

    def _less(self, decks: int, gone: list[int]) -> Shoe:
        shoe = fresh_shoe(decks + self._added_decks)
        return tuple([left if left > 0 else 0 for left in map(sub, shoe, gone)])

    def true_count(self, rules: BlackjackRules) -> float:
        """Hi-Lo: 2 to 6 count +1, and tens and aces -1, for each deck not yet seen."""
        unseen = self.unseen(rules)
        return (unseen[ACE - 1] + unseen[TEN - 1] - sum(unseen[1:6])) * 52 / max(sum(unseen), 1)

    def splits(self, seat: int) -> int:
        return sum(isinstance(event, e.Split) and event.seat == seat for event in self.round)

    def values(self, rules: BlackjackRules, turn: e.BlackjackTurn | View) -> dict[str, float]:
        """Exact, unless the shoe might run out; then, as if the discards were in it already."""
        for left in self.unseen(rules), self._less(rules.decks, self._on_table):
            try:
                if any(left):
                    return turn_values(rules, turn, self.splits(turn.seat), left)
            except ShoeError:
                pass
        return turn_values(rules, turn, self.splits(turn.seat))
