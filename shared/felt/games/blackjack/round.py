"""One round of blackjack, from the deal to the last payout."""

from collections.abc import Sequence

from felt.cards import Card
from felt.games.blackjack.events import (
    Action,
    BlackjackDealt,
    BlackjackSettled,
    BlackjackTurn,
    DealerDrew,
    Declined,
    Doubled,
    Drew,
    Hit,
    Insured,
    Peeked,
    Revealed,
    SettledHand,
    Split,
    Stood,
    Surrendered,
)
from felt.games.blackjack.hands import Box, Hand, Status, choices, is_natural, outcome, own_outcome, winnings
from felt.games.blackjack.rules import BlackjackRules
from felt.games.events import DealtHand, Event, Moved, Turn
from felt.games.game import Carry, Entrant, Luck
from felt.games.totals import POINTS, count, total


class BlackjackRound:
    def __init__(self, rules: BlackjackRules, entrants: Sequence[Entrant], carry: Carry) -> None:
        self._rules = rules
        self._boxes = {entrant.seat: Box(entrant) for entrant in entrants}
        self._dealer: list[Card] = []
        self._may_be_natural = self._hole_down = False
        self._peeked = False
        self._dealer_plays = False
        self._unsettled = len(entrants)

    def decide(self, turn: Turn, action: str, to: int | None, luck: Luck) -> Moved:
        assert isinstance(turn, BlackjackTurn)
        seat, index = turn.seat, turn.hand
        hand = self._boxes[seat].hands[index]
        match action:
            case Action.HIT:
                card = luck.card()
                return Hit(seat=seat, hand=index, card=card, total=total([*hand.cards, card]))
            case Action.DOUBLE:
                card = luck.card()
                points = total([*hand.cards, card])
                return Doubled(seat=seat, hand=index, card=card, total=points, bet=2 * hand.bet)
            case Action.STAND:
                return Stood(seat=seat, hand=index)
            case Action.SPLIT:
                return Split(seat=seat, hand=index)
            case Action.SURRENDER:
                return Surrendered(seat=seat, hand=index)
            case Action.INSURE:
                return Insured(seat=seat, stake=hand.bet // 2)
        assert action == Action.DECLINE
        return Declined(seat=seat)

    def default_action(self, turn: Turn, *, leaving: bool) -> str:
        return Action.DECLINE if Action.DECLINE in turn.actions else Action.STAND

    def carry(self) -> Carry:
        return {}

    def proceed(self, luck: Luck) -> Event | None:
        if not self._dealer:
            return self._deal(luck)
        if self._unsettled < len(self._boxes):
            return self._settle() if self._unsettled else None
        if self._dealer_plays:
            return self._play_dealer(luck) or self._settle()
        return (
            self._offer_insurance()
            or self._peek()
            or self._ask_players(luck)
            or self._play_dealer(luck)
            or self._settle()
        )

    def _deal(self, luck: Luck) -> Event:
        firsts = {seat: luck.card() for seat in self._boxes}
        up = luck.card()
        hands = tuple(DealtHand(seat=seat, cards=(first, luck.card())) for seat, first in firsts.items())
        return BlackjackDealt(hands=hands, dealer=(up, luck.card()) if self._rules.peek else (up,))

    def _offer_insurance(self) -> Event | None:
        if self._rules.insurance and POINTS[self._dealer[0]] == 1:
            for box in self._boxes.values():
                if box.insurance is None and 0 < box.player.bet // 2 <= box.spare_chips:
                    return self._ask(box, 0, (Action.INSURE, Action.DECLINE))
        return None

    def _peek(self) -> Event | None:
        if self._rules.peek and not self._peeked and self._may_be_natural:
            return Peeked(natural=is_natural(self._dealer))
        return None

    def _ask_players(self, luck: Luck) -> Event | None:
        if self._may_be_natural and is_natural(self._dealer):
            return None
        for seat, box in self._boxes.items():
            for index, hand in enumerate(box.hands):
                if len(hand.cards) == 1:
                    card = luck.card()
                    return Drew(seat=seat, hand=index, card=card, total=total([*hand.cards, card]))
                if actions := choices(self._rules, box, hand):
                    return self._ask(box, index, actions)
        return None

    def _ask(self, box: Box, index: int, actions: tuple[Action, ...]) -> Event:
        cards = tuple(box.hands[index].cards)
        points, soft = count(cards)
        return BlackjackTurn(
            seat=box.player.seat,
            actions=actions,
            seconds=self._rules.turn_seconds,
            hand=index,
            cards=cards,
            total=points,
            soft=soft,
            up=self._dealer[0],
        )

    def _play_dealer(self, luck: Luck) -> Event | None:
        if self._hole_down:
            return Revealed(card=self._dealer[1], total=total(self._dealer))
        if self._dealer_needs_card():
            card = luck.card()
            return DealerDrew(card=card, total=total([*self._dealer, card]))
        return None

    def _dealer_needs_card(self) -> bool:
        boxes = self._boxes.values()
        undecided = [hand for box in boxes for hand in box.hands if not own_outcome(self._rules, hand)]
        if any(not hand.natural for hand in undecided):
            points, soft = count(self._dealer)
            return points < 17 or (points == 17 and soft and self._rules.hit_soft_17)
        natural_matters = bool(undecided) or any(box.insurance for box in boxes)
        return len(self._dealer) == 1 and self._may_be_natural and natural_matters

    def _settle(self) -> Event:
        box = list(self._boxes.values())[-self._unsettled]
        net = insurance = box.insurance * (2 if is_natural(self._dealer) else -1) if box.insurance else 0
        hands = []
        for hand in box.hands:
            result = outcome(self._rules, hand, self._dealer)
            hands.append(SettledHand(cards=tuple(hand.cards), bet=hand.bet, outcome=result))
            net += winnings(self._rules, hand.bet, result)
        return BlackjackSettled(
            seat=box.player.seat,
            name=box.player.name,
            sitting=box.player.sitting,
            net=net,
            chips=box.player.chips + net,
            dealer=tuple(self._dealer),
            hands=tuple(hands),
            insurance=insurance or None,
        )

    def evolve(self, event: Event) -> None:
        match event:  # the commonest first
            case BlackjackTurn():
                pass
            case BlackjackSettled():
                self._unsettled -= 1
            case Revealed():
                self._hole_down, self._dealer_plays = False, True
            case DealerDrew():
                self._dealer_plays = True
                self._dealer.append(event.card)
            case BlackjackDealt():
                self._dealer, self._hole_down = list(event.dealer), len(event.dealer) == 2
                self._may_be_natural = POINTS[event.dealer[0]] in (1, 10)
                for dealt in event.hands:
                    box = self._boxes[dealt.seat]
                    box.hands = [Hand(list(dealt.cards), box.player.bet)]
            case Hit() | Drew():
                self._hand(event).cards.append(event.card)
            case Stood():
                self._hand(event).status = Status.STANDING
            case Doubled():
                hand = self._hand(event)
                hand.cards.append(event.card)
                hand.bet, hand.status = event.bet, Status.STANDING
            case Split():
                hand = self._hand(event)
                halves = [Hand([card], hand.bet, from_split=True) for card in hand.cards]
                self._boxes[event.seat].hands[event.hand : event.hand + 1] = halves
            case Surrendered():
                self._hand(event).status = Status.SURRENDERED
            case Insured():
                self._boxes[event.seat].insurance = event.stake
            case Declined():
                self._boxes[event.seat].insurance = 0
            case Peeked():
                self._peeked = True

    def _hand(self, event: Hit | Drew | Stood | Doubled | Split | Surrendered) -> Hand:
        return self._boxes[event.seat].hands[event.hand]
