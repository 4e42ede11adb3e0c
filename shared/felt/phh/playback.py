"""Playing a PHH hand through our own engine."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from felt.cards import Card, new_deck
from felt.errors import BadInputError, RefusedError, printable
from felt.games.events import Event
from felt.games.game import Entrant
from felt.games.holdem.events import Action, HoldemTurn
from felt.games.holdem.hand import Hand, Setup
from felt.phh.notation import History, Step, read_history


@dataclass
class Playback:
    """Amounts in `events` are whole: the file's, times `scale`. `turns` is by the answer's index."""

    names: list[str]
    scale: int
    events: list[Event] = field(default_factory=list)
    turns: dict[int, HoldemTurn] = field(default_factory=dict)
    finishing_stacks: list[int | float] = field(default_factory=list)
    disagreement: str | None = None
    warning: str | None = None


class _NoCardYetError(Exception):
    pass


class _Deck:
    """The cards that the actions have dealt so far."""

    def __init__(self) -> None:
        self.cards: deque[Card] = deque()

    def card(self) -> Card:
        if not self.cards:
            raise _NoCardYetError
        return self.cards.popleft()

    def pick(self, options: Sequence[int]) -> int:
        return options[-1]


def play_back(fields: Mapping[str, object]) -> Playback:
    """Raises BadInputError for a hand that cannot have been played."""
    history, steps = read_history(fields)
    dealt = {card for step in steps if step.verb != "sm" for card in step.cards} - {Card.HIDDEN}
    unknown = {step.seat for step in steps if step.verb == "dh" and set(step.cards) == {Card.HIDDEN}}
    for step in steps:
        if step.verb == "sm" and step.seat in unknown and (twice := dealt.intersection(step.cards)):
            return _despite_wrong_suit(history, steps, step, min(twice))
    return _play(history, steps)


def _despite_wrong_suit(history: History, steps: Sequence[Step], show: Step, card: Card) -> Playback:
    """Published histories have slips in the cards shown. One is borne if no suit changes the result."""
    taken, playbacks = {card for step in steps for card in step.cards}, []
    for other in (other for other in new_deck() if other.rank is card.rank and other not in taken):
        mended = show._replace(cards=tuple(other if shown is card else shown for shown in show.cards))
        playbacks.append(_play(history, [mended if step is show else step for step in steps]))
    if len({tuple(playback.finishing_stacks) for playback in playbacks}) != 1:
        raise show.illegal(f"{card} has been dealt already")
    playbacks[
        0
    ].warning = (
        f"Action {show.number} shows {card}, which has been dealt already; any other suit ends the same."
    )
    return playbacks[0]


def _play(history: History, steps: Sequence[Step]) -> Playback:
    count = len(history.starting_stacks)
    amounts = [*history.antes, *history.blinds_or_straddles, *history.starting_stacks, history.min_bet]
    amounts += [step.amount for step in steps if step.amount]
    scale = next(scale for scale in (1, 100, 10_000) if all(amount * scale % 1 == 0 for amount in amounts))
    playback = Playback(
        [printable(name) for name in history.players or (f"p{n + 1}" for n in range(count))], scale
    )
    holes, mucks = _hole_cards(steps, count)
    hand = Hand(_setup(history, playback, mucks))
    _Player(hand, holes, playback).play(steps)
    stacks = [Decimal(player.stack) / scale for player in hand.betting.players]
    playback.finishing_stacks = [int(stack) if stack % 1 == 0 else float(stack) for stack in stacks]
    # A card room that splits a chip is within a chip of us, and its figure is no whole number.
    for ours, theirs in zip(stacks, history.finishing_stacks or stacks, strict=True):
        if ours != theirs and not (abs(ours - theirs) * scale < 1 and theirs * scale % 1):
            stated = ", ".join(map(str, history.finishing_stacks or ()))
            playback.disagreement = (
                f"Its finishing_stacks are [{stated}], but the rules give {playback.finishing_stacks}."
            )
    return playback


def _setup(history: History, playback: Playback, mucks: Sequence[int]) -> Setup:
    def whole(amount: Decimal) -> int:
        return int(amount * playback.scale)

    stacks = history.starting_stacks
    seats = [1, 0] if len(stacks) == 2 else range(len(stacks))  # heads-up, antes and blinds apply in reverse
    return Setup(
        entrants=[
            Entrant(seat, playback.names[seat], seat + 1, whole(stack), 0)
            for seat, stack in enumerate(stacks)
        ],
        antes=dict(zip(seats, map(whole, history.antes), strict=True)),
        blinds={
            seat: whole(blind)
            for seat, blind in zip(seats, history.blinds_or_straddles, strict=True)
            if blind
        },
        min_bet=whole(history.min_bet),
        dead_antes=not history.ante_trimming_status,
        turn_seconds=1,
        mucks=mucks,
    )


def _hole_cards(steps: Sequence[Step], count: int) -> tuple[list[list[Card]], list[int]]:
    """What each player holds, as far as the hand ever tells; and who cannot win for want of showing."""
    holes: list[list[Card]] = [[] for _ in range(count)]
    seen: set[Card] = set()
    mucks: list[int] = []
    for step in steps:
        new = list(step.cards)
        if step.verb == "dh":
            holes[step.seat] += new
            if len(holes[step.seat]) > 2:
                raise step.illegal("a player gets two hole cards")
        elif step.verb == "sm" and (new or step.what_was_dealt):
            new = [card for card in new if card not in holes[step.seat]]
            known = [card for card in holes[step.seat] + new if card is not Card.HIDDEN]
            if len(known) > 2:
                raise step.illegal("those are not the cards that were dealt")
            holes[step.seat] = [*known, Card.HIDDEN, Card.HIDDEN][:2]
        elif step.verb == "sm":
            mucks.append(step.seat)
        for card in new:
            if card in seen and card is not Card.HIDDEN:
                raise step.illegal(f"{card} has been dealt already")
            seen.add(card)
    return holes, [seat for seat in range(count) if Card.HIDDEN in holes[seat] and seat not in mucks] + mucks


class _Player:
    def __init__(self, hand: Hand, holes: list[list[Card]], playback: Playback) -> None:
        self._hand, self._holes, self._playback = hand, holes, playback
        self._deck = _Deck()
        self._turn: HoldemTurn | None = None
        self._over = False
        self._checked_alone: set[int] = set()

    def play(self, steps: Sequence[Step]) -> None:
        rest = deque(steps)
        while rest and rest[0].verb == "dh":
            rest.popleft()
        if rest and not all(len(hole) == 2 for hole in self._holes):
            raise rest[0].illegal("not everyone has two hole cards yet")
        self._deck.cards += [card for cards in zip(*self._holes, strict=False) for card in cards]
        self._advance()
        for step in rest:
            self._take(step)
        if not self._over:
            awaited = f"p{self._turn.seat + 1} is still to act" if self._turn else "cards are still to come"
            raise BadInputError(f"The hand is cut short: {awaited}.")
        live = [player.seat for player in self._hand.betting.live]
        unknown = [seat for seat in live if Card.HIDDEN in self._holes[seat]]
        if (
            len(unknown) == len(live) > 1
            and sum(step.verb == "sm" and not step.cards for step in steps) < len(live) - 1
        ):
            raise BadInputError("Nobody's cards are known at the showdown, so the winner cannot be told.")

    def _advance(self) -> None:
        try:
            while self._turn is None and (event := self._hand.proceed(self._deck)):
                self._record(event)
            self._over = self._turn is None
        except _NoCardYetError:
            pass

    def _record(self, event: Event) -> None:
        self._hand.evolve(event)
        self._playback.events.append(event)
        self._turn = event if isinstance(event, HoldemTurn) else None

    def _take(self, step: Step) -> None:
        turn = self._turn
        able = [] if turn else [player.seat for player in self._hand.betting.live if player.stack]
        if turn and not (step.verb in ("f", "cc", "cbr") and step.seat == turn.seat):
            raise step.illegal(f"it is p{turn.seat + 1}'s turn")
        if turn:
            self._move(step, turn)
        elif step.verb == "db":
            self._board(step)
        elif step.verb == "sm":
            if not self._over and len(able) > 1:
                raise step.illegal("cards are shown only when the betting is over")
        elif (
            step.verb == "cc"
            and step.seat not in self._checked_alone
            and able == [step.seat]
            and not self._over
        ):
            self._checked_alone.add(
                step.seat
            )  # some card rooms ask a player who has nobody left to bet against
        else:
            raise step.illegal("the hand is over" if self._over else "the board is to be dealt")

    def _board(self, step: Step) -> None:
        count = 0 if self._over else 1 if self._hand.board else 3
        if len(step.cards) != count:
            raise step.illegal(
                f"this street has {count} card{'s' * (count > 1)}" if count else "the hand is over"
            )
        self._deck.cards += step.cards
        try:
            self._advance()
        except BadInputError as error:
            raise step.illegal(str(error).rstrip(".")) from None

    def _move(self, step: Step, turn: HoldemTurn) -> None:
        betting, scale = self._hand.betting, self._playback.scale
        action = {"f": Action.FOLD, "cbr": Action.RAISE}.get(
            step.verb, Action.CALL if turn.to_call else Action.CHECK
        )
        if action not in turn.actions:
            raise step.illegal(
                f"p{turn.seat + 1} may not raise, because {betting.why_no_raise(betting.by_seat[turn.seat])}"
            )
        self._playback.turns[step.number] = turn
        try:
            self._record(self._hand.decide(turn, action, int(step.amount * scale), self._deck))
        except RefusedError:
            small = step.amount * scale < turn.min_to
            limit = Decimal(turn.min_to if small else turn.max_to) / scale
            rule = (
                "a raise is at least the last full bet or raise"
                if small
                else "a player can bet only their stack"
            )
            raise step.illegal(f"{rule}, so the {'least' if small else 'most'} is {limit}") from None
        self._advance()
