"""A player's hands: what each may do, and what each is paid."""

from felt.cards import Card
from felt.cards.totals import POINTS, count, plus
from felt.engine.interface.game import Entrant
from felt.games.blackjack.events import Action, Outcome
from felt.games.blackjack.rules import BlackjackRules, Surrender

# Python 3.11 is slow to fetch an enum's member.
_HIT, _STAND, _DOUBLE, _SPLIT = Action.HIT, Action.STAND, Action.DOUBLE, Action.SPLIT
_SURRENDER, _LATE = Action.SURRENDER, Surrender.LATE
_BLACKJACK, _WIN, _PUSH = Outcome.BLACKJACK, Outcome.WIN, Outcome.PUSH
_LOSE, _BUST, _SURRENDERED = Outcome.LOSE, Outcome.BUST, Outcome.SURRENDER


class Hand:
    """The dealer's too. It is `playing` until it stands, gives up, or reaches 21."""

    __slots__ = ("bet", "cards", "from_split", "natural", "playing", "points", "soft", "surrendered")

    def __init__(self, cards: tuple[Card, ...], bet: int = 0, from_split: bool = False) -> None:
        """From one card or two."""
        self.cards, self.bet, self.from_split = cards, bet, from_split
        self.points, self.soft = count(cards)
        self.natural = self.points == 21
        self.playing, self.surrendered = not self.natural, False

    def take(self, card: Card) -> None:
        self.cards += (card,)
        self.points, self.soft = plus(self.points, self.soft, card)
        if self.points >= 21:
            self.playing, self.natural = False, len(self.cards) == 2 and not self.from_split

    def total_with(self, card: Card) -> int:
        return plus(self.points, self.soft, card)[0]


class Box:
    """Everything in front of one player. `spare_chips` are those that are not at stake."""

    __slots__ = ("hands", "insurance", "player", "spare_chips")

    def __init__(self, player: Entrant, cards: tuple[Card, ...]) -> None:
        self.player, self.hands = player, [Hand(cards, player.bet)]
        self.insurance, self.spare_chips = 0, player.chips - player.bet


def choices(rules: BlackjackRules, box: Box, hand: Hand) -> tuple[Action, ...]:
    """The moves to offer a hand that is playing; none where it can only stand."""
    split_ace = hand.from_split and POINTS[hand.cards[0]] == 1
    may_draw = not split_ace or rules.hit_split_aces
    moves: tuple[Action, ...] = (_HIT, _STAND) if may_draw else (_STAND,)
    if len(hand.cards) == 2:
        covered = box.spare_chips >= hand.bet
        may_double = may_draw and (not hand.from_split or rules.double_after_split)
        if covered and may_double and rules.double.allows(hand.points, hand.soft):
            moves += (_DOUBLE,)
        pair = POINTS[hand.cards[0]] == POINTS[hand.cards[1]]
        if pair and covered and len(box.hands) < rules.max_hands and (not split_ace or rules.resplit_aces):
            moves += (_SPLIT,)
        if not hand.from_split and rules.surrender is _LATE:
            moves += (_SURRENDER,)
    return moves if len(moves) > 1 else ()


def own_outcome(rules: BlackjackRules, hand: Hand) -> Outcome | None:
    """The outcome of a hand that no card of the dealer's can change."""
    if hand.surrendered:
        return _SURRENDERED
    if hand.points > 21:
        return _BUST
    if hand.points == 21 and rules.any_21_wins:
        return _BLACKJACK if hand.natural else _WIN
    return None


def outcome(rules: BlackjackRules, hand: Hand, dealer: Hand) -> Outcome:
    if decided := own_outcome(rules, hand):
        return decided
    if dealer.natural:
        return _PUSH if hand.natural else _LOSE
    if hand.natural:
        return _BLACKJACK
    if dealer.points > 21 or hand.points > dealer.points:
        return _WIN
    return _PUSH if hand.points == dealer.points else _LOSE


def winnings(rules: BlackjackRules, bet: int, result: Outcome) -> int:
    """The change in the stack. Fractions of a chip stay with the house."""
    if result in (_LOSE, _BUST):
        return -bet
    if result == _WIN:
        return bet
    if result == _BLACKJACK:
        return bet * rules.blackjack_pays[0] // rules.blackjack_pays[1]
    return 0 if result == _PUSH else bet // 2 - bet
