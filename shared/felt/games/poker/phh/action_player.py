"""Feeding a PHH hand's actions to the engine, one by one."""

from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from decimal import Decimal

from msgspec.structs import replace

from felt.base.errors import BadInputError, RefusedError
from felt.cards import Card
from felt.engine.interface.events import Event
from felt.games.poker.events import Action, Awarded, HoldemTurn, Mucked, Showed
from felt.games.poker.hand import Hand
from felt.games.poker.phh.notation import Step, hole_cards_in_words


class _NoCardYetError(Exception):
    pass


class ActionPlayer:
    """It is the hand's `Luck`. `unknown` is the seats that stay in with a hand that cannot be ranked.

    `undecided` gathers those of them who contest a pot with no known hand; such a pot goes to nobody.
    """

    def __init__(self, hand: Hand, holes: list[list[Card]], unknown: Collection[int], scale: int) -> None:
        self.events: list[Event] = []
        self.turns: dict[int, HoldemTurn] = {}
        self.turn: HoldemTurn | None = None
        self.over = False
        self.undecided: set[int] = set()
        self._hand, self._holes, self._unknown, self._scale = hand, holes, unknown, scale
        self._cards: deque[Card] = deque()  # those that the actions have dealt so far
        self._checked_alone: set[int] = set()

    def card(self) -> Card:
        if not self._cards:
            raise _NoCardYetError
        return self._cards.popleft()

    def _pick(self, options: Sequence[int]) -> int:
        return options[-1]

    def play(self, steps: Sequence[Step]) -> None:
        rest, count = deque(steps), self._hand.setup.hole_cards
        while rest and rest[0].verb == "dh":
            rest.popleft()
        if rest and not all(len(hole) == count for hole in self._holes):
            raise rest[0].illegal(f"not everyone has {hole_cards_in_words(count)} yet")
        holes = [hole + [Card.HIDDEN] * count for hole in self._holes]  # a file may stop in the deal
        self._cards += [hole[index] for index in range(count) for hole in holes]
        self._advance()
        for step in rest:
            self._take(step)
        if self.over:
            self._add_choices([step for step in steps if step.verb == "sm"])

    def _add_choices(self, steps: Sequence[Step]) -> None:
        """The events that the engine does not make by itself: mucks, and hands that nobody had to show."""
        told = {event.seat for event in self.events if isinstance(event, Showed)}
        for step in steps:
            if step.seat in told:
                continue
            if step.cards or step.what_was_dealt:
                if Card.HIDDEN not in (*self._holes[step.seat], *self._hand.board):
                    self.events.append(self._hand.show(step.seat))
                    told.add(step.seat)
            elif awards := [at for at, event in enumerate(self.events) if isinstance(event, Awarded)]:
                self.events.insert(awards[0], Mucked(seat=step.seat))
                told.add(step.seat)

    def _advance(self) -> None:
        with suppress(_NoCardYetError):
            while self.turn is None and (event := self._hand.proceed(self)):
                self._record(event)
            self.over = self.turn is None

    def _record(self, event: Event) -> None:
        if isinstance(event, Awarded) and event.winners[0].seat in self._unknown:
            _, players = list(self._hand.betting.pots())[event.pot]
            if len(rivals := [player.seat for player in players if player.seat in self._unknown]) > 1:
                self.undecided.update(rivals)
                event = replace(event, winners=())
        self._hand.evolve(event)
        self.events.append(event)
        self.turn = event if isinstance(event, HoldemTurn) else None

    def _take(self, step: Step) -> None:
        turn = self.turn
        able = [] if turn else [player.seat for player in self._hand.betting.live if player.stack]
        if turn and not (step.verb in ("f", "cc", "cbr") and step.seat == turn.seat):
            raise step.illegal(f"it is p{turn.seat + 1}'s turn")
        if turn:
            self._move(step, turn)
        elif step.verb == "db":
            self._board(step)
        elif step.verb == "sm":
            if not self.over and len(able) > 1:
                raise step.illegal("cards are shown only when the betting is over")
        elif (
            step.verb == "cc"
            and step.seat not in self._checked_alone
            and able == [step.seat]
            and not self.over
        ):
            # Some card rooms ask a player who has nobody left to bet against.
            self._checked_alone.add(step.seat)
        else:
            raise step.illegal("the hand is over" if self.over else "the board is to be dealt")

    def _board(self, step: Step) -> None:
        if self.over:
            raise step.illegal("the hand is over")
        if len(step.cards) != (1 if self._hand.board else 3):
            raise step.illegal("this street has 1 card" if self._hand.board else "this street has 3 cards")
        self._cards += step.cards
        try:
            self._advance()
        except BadInputError as error:
            raise step.illegal(str(error).rstrip(".")) from None

    def _move(self, step: Step, turn: HoldemTurn) -> None:
        betting, scale = self._hand.betting, self._scale
        player = betting.by_seat[turn.seat]
        check_or_call = Action.CALL if turn.to_call else Action.CHECK
        action = {"f": Action.FOLD, "cc": check_or_call, "cbr": Action.RAISE}[step.verb]
        if action not in turn.actions:
            raise step.illegal(f"p{turn.seat + 1} may not raise, because {betting.why_no_raise(player)}")
        self.turns[step.number] = turn
        try:
            self._record(self._hand.decide(turn, action, int(step.amount * scale), self))
        except RefusedError:
            if step.amount * scale < turn.min_to:
                rule, limit = "a raise is at least the last full bet or raise, so the least", turn.min_to
            elif turn.max_to < player.street + player.stack:
                rule, limit = "a raise is at most the pot, so the most", turn.max_to
            else:
                rule, limit = "a player can bet only their stack, so the most", turn.max_to
            raise step.illegal(f"{rule} is {Decimal(limit) / scale}") from None
        self._advance()
