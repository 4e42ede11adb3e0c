"""One round of blackjack, from the deal to the last payout."""

from collections.abc import Sequence

from felt.cards.totals import POINTS
from felt.engine.interface.events import DealtHand, Event, Moved, Turn
from felt.engine.interface.game import Carry, Entrant, Luck, Round
from felt.games.blackjack import events as e
from felt.games.blackjack.hands import Box, Hand, choices, outcome, own_outcome, winnings
from felt.games.blackjack.rules import BlackjackRules

_NO_HAND = Hand(())


class BlackjackRound(Round):
    def __init__(self, rules: BlackjackRules, entrants: Sequence[Entrant], carry: Carry) -> None:
        self._rules, self._entrants = rules, entrants
        self._boxes: dict[int, Box] = {}
        self._dealer = _NO_HAND
        self._may_be_natural = self._must_peek = self._hole_down = False
        self._players_play = self._dealer_plays = True  # in that order, and then the seats are settled
        self._to_insure: list[Box] = []
        self._to_settle: list[Box] = []

    def decide(self, turn: Turn, action: str, to: int | None, luck: Luck) -> Moved:
        assert isinstance(turn, e.BlackjackTurn)
        seat, index = turn.seat, turn.hand
        hand = self._boxes[seat].hands[index]
        match action:
            case e.Stood.action:
                return e.Stood(seat=seat, hand=index)
            case e.Hit.action:
                card = luck.card()
                return e.Hit(seat=seat, hand=index, card=card, total=hand.total_with(card))
            case e.Doubled.action:
                card = luck.card()
                return e.Doubled(
                    seat=seat, hand=index, card=card, total=hand.total_with(card), bet=2 * hand.bet
                )
            case e.Split.action:
                return e.Split(seat=seat, hand=index)
            case e.Surrendered.action:
                return e.Surrendered(seat=seat, hand=index)
            case e.Insured.action:
                return e.Insured(seat=seat, stake=hand.bet // 2)
        assert action == e.Declined.action
        return e.Declined(seat=seat)

    def default_action(self, turn: Turn, *, leaving: bool) -> str:
        return e.Action.DECLINE if e.Action.DECLINE in turn.actions else e.Action.STAND

    def proceed(self, luck: Luck) -> Event | None:
        if self._players_play:
            if not self._boxes:
                return self._deal(luck)
            if self._to_insure:
                return self._ask(self._to_insure[0], 0, (e.Action.INSURE, e.Action.DECLINE))
            if self._must_peek:
                return e.Peeked(natural=self._dealer.natural)
            if not self._dealer.natural and (event := self._ask_players(luck)):
                return event
        if self._dealer_plays and (event := self._play_dealer(luck)):
            return event
        return self._settle(self._to_settle[0]) if self._to_settle else None

    def _deal(self, luck: Luck) -> Event:
        card = luck.card
        firsts = [(entrant.seat, card()) for entrant in self._entrants]
        up = card()
        hands = [DealtHand(seat=seat, cards=(first, card())) for seat, first in firsts]
        return e.BlackjackDealt(hands=tuple(hands), dealer=(up, card()) if self._rules.peek else (up,))

    def _ask_players(self, luck: Luck) -> Event | None:
        for box in self._to_settle:
            for hand in box.hands:
                if not hand.playing:
                    continue
                index = box.hands.index(hand)
                if len(hand.cards) == 1:
                    card = luck.card()
                    return e.Drew(seat=box.player.seat, hand=index, card=card, total=hand.total_with(card))
                if actions := choices(self._rules, box, hand):
                    return self._ask(box, index, actions)
        return None

    def _ask(self, box: Box, index: int, actions: tuple[e.Action, ...]) -> Event:
        hand = box.hands[index]
        return e.BlackjackTurn(
            seat=box.player.seat,
            actions=actions,
            seconds=self._rules.turn_seconds,
            hand=index,
            cards=hand.cards,
            total=hand.points,
            soft=hand.soft,
            up=self._dealer.cards[0],
        )

    def _play_dealer(self, luck: Luck) -> Event | None:
        dealer = self._dealer
        if self._hole_down:
            return e.Revealed(card=dealer.cards[1], total=dealer.points)
        must_hit = dealer.points < 17 or (dealer.points == 17 and dealer.soft and self._rules.hit_soft_17)
        if must_hit and self._next_card_matters():
            card = luck.card()
            return e.DealerDrew(card=card, total=dealer.total_with(card))
        return None

    def _next_card_matters(self) -> bool:
        natural_matters = False
        for box in self._to_settle:
            natural_matters |= box.insurance > 0
            for hand in box.hands:
                if not own_outcome(self._rules, hand):
                    if not hand.natural:
                        return True
                    natural_matters = True
        return natural_matters and self._may_be_natural and len(self._dealer.cards) == 1

    def _settle(self, box: Box) -> Event:
        player, dealer, hands = box.player, self._dealer, []
        net = insurance = box.insurance * (2 if dealer.natural else -1)
        for hand in box.hands:
            result = outcome(self._rules, hand, dealer)
            hands.append(e.SettledHand(cards=hand.cards, bet=hand.bet, outcome=result))
            net += winnings(self._rules, hand.bet, result)
        return e.BlackjackSettled(
            seat=player.seat,
            name=player.name,
            sitting=player.sitting,
            net=net,
            chips=player.chips + net,
            dealer=dealer.cards,
            hands=tuple(hands),
            insurance=insurance or None,
        )

    def evolve(self, event: Event) -> None:
        # The commonest come first, and `type` is several times as quick as `match`.
        if type(event) is e.BlackjackTurn:
            pass
        elif type(event) is e.BlackjackSettled:
            self._players_play = self._dealer_plays = False
            del self._to_settle[0]
        elif type(event) is e.Stood:
            self._boxes[event.seat].hands[event.hand].playing = False
        elif type(event) is e.Hit or type(event) is e.Drew:
            self._boxes[event.seat].hands[event.hand].take(event.card)
        elif type(event) is e.Revealed:
            self._players_play = self._hole_down = False
        elif type(event) is e.DealerDrew:
            self._players_play = False
            self._dealer.take(event.card)
        elif type(event) is e.BlackjackDealt:
            self._evolve_deal(event)
        elif type(event) is e.Peeked:
            self._must_peek = False
        elif isinstance(event, Moved):
            self._evolve_stakes(event, self._boxes[event.seat])

    def _evolve_deal(self, event: e.BlackjackDealt) -> None:
        self._dealer, self._hole_down = Hand(event.dealer), len(event.dealer) == 2
        for index, entrant in enumerate(self._entrants):
            self._boxes[entrant.seat] = Box(entrant, event.hands[index].cards)
        self._to_settle = list(self._boxes.values())
        if (up := POINTS[event.dealer[0]]) in (1, 10):
            self._may_be_natural, self._must_peek = True, self._rules.peek
        if up == 1 and self._rules.insurance:
            self._to_insure = [box for box in self._to_settle if 0 < box.player.bet // 2 <= box.spare_chips]

    def _evolve_stakes(self, event: Moved, box: Box) -> None:
        match event:
            case e.Doubled():
                hand = box.hands[event.hand]
                hand.take(event.card)
                box.spare_chips -= hand.bet
                hand.bet, hand.playing = event.bet, False
            case e.Split():
                hand = box.hands[event.hand]
                box.spare_chips -= hand.bet
                halves = [Hand((card,), hand.bet, from_split=True) for card in hand.cards]
                box.hands[event.hand : event.hand + 1] = halves
            case e.Surrendered():
                box.hands[event.hand].playing, box.hands[event.hand].surrendered = False, True
            case e.Insured():
                box.insurance, box.spare_chips = event.stake, box.spare_chips - event.stake
                self._to_insure.remove(box)
            case e.Declined():
                self._to_insure.remove(box)
