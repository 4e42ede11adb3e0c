"""A player's hands: what each may do, and what each is paid."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from felt.cards import Card
from felt.games.blackjack.events import Action, Outcome
from felt.games.blackjack.rules import BlackjackRules, Surrender
from felt.games.game import Entrant
from felt.games.totals import POINTS, count, total


class Status(Enum):
    PLAYING = auto()
    STANDING = auto()
    SURRENDERED = auto()


@dataclass(slots=True)
class Hand:
    cards: list[Card]
    bet: int
    from_split: bool = False
    status: Status = Status.PLAYING

    @property
    def natural(self) -> bool:
        return not self.from_split and is_natural(self.cards)


@dataclass(slots=True)
class Box:
    """Everything in front of one player. `insurance` is None until they have answered, and 0 if declined."""

    player: Entrant
    hands: list[Hand] = field(default_factory=list)
    insurance: int | None = None

    @property
    def spare_chips(self) -> int:
        return self.player.chips - sum(hand.bet for hand in self.hands) - (self.insurance or 0)


def is_natural(cards: Sequence[Card]) -> bool:
    return len(cards) == 2 and total(cards) == 21


def choices(rules: BlackjackRules, box: Box, hand: Hand) -> tuple[Action, ...]:
    """The moves to offer; none where the hand is done or can only stand."""
    if hand.status is not Status.PLAYING:
        return ()
    points, soft = count(hand.cards)
    if points >= 21:
        return ()
    split_ace = hand.from_split and POINTS[hand.cards[0]] == 1
    may_draw = not split_ace or rules.hit_split_aces
    moves = [Action.HIT, Action.STAND] if may_draw else [Action.STAND]
    if len(hand.cards) == 2:
        covered = box.spare_chips >= hand.bet
        may_double = may_draw and (not hand.from_split or rules.double_after_split)
        if covered and may_double and rules.double.allows(points, soft):
            moves.append(Action.DOUBLE)
        pair = POINTS[hand.cards[0]] == POINTS[hand.cards[1]]
        if covered and pair and len(box.hands) < rules.max_hands and (not split_ace or rules.resplit_aces):
            moves.append(Action.SPLIT)
        if not hand.from_split and rules.surrender is Surrender.LATE:
            moves.append(Action.SURRENDER)
    return tuple(moves) if len(moves) > 1 else ()


def own_outcome(rules: BlackjackRules, hand: Hand) -> Outcome | None:
    """The outcome of a hand that no card of the dealer's can change."""
    points = total(hand.cards)
    if hand.status is Status.SURRENDERED:
        return Outcome.SURRENDER
    if points > 21:
        return Outcome.BUST
    if points == 21 and rules.any_21_wins:
        return Outcome.BLACKJACK if hand.natural else Outcome.WIN
    return None


def outcome(rules: BlackjackRules, hand: Hand, dealer: Sequence[Card]) -> Outcome:
    if decided := own_outcome(rules, hand):
        return decided
    if is_natural(dealer):
        return Outcome.PUSH if hand.natural else Outcome.LOSE
    if hand.natural:
        return Outcome.BLACKJACK
    mine, theirs = total(hand.cards), total(dealer)
    if theirs > 21 or mine > theirs:
        return Outcome.WIN
    return Outcome.PUSH if mine == theirs else Outcome.LOSE


def winnings(rules: BlackjackRules, bet: int, result: Outcome) -> int:
    """The change in the stack. Fractions of a chip stay with the house."""
    match result:
        case Outcome.BLACKJACK:
            return bet * rules.blackjack_pays[0] // rules.blackjack_pays[1]
        case Outcome.WIN:
            return bet
        case Outcome.PUSH:
            return 0
        case Outcome.SURRENDER:
            return bet // 2 - bet
        case Outcome.LOSE | Outcome.BUST:
            return -bet
