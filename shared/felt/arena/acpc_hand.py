"""A poker hand as version 2.0.0 of the Annual Computer Poker Competition's protocol tells it.

That game is narrower than Felt's: all stacks are one size, and nobody may fold where a check is free. Its
bots check each state against those rules, and may exit on one that breaks them. So the hand is played again
by those rules, as closely as they allow. Players are numbered by **position**, from 0 at the button's left.
"""

import re
from collections.abc import Sequence
from typing import Any

from felt.base.errors import Code, RefusedError, shown
from felt.cards import Card
from felt.engine.interface.bot import Choice
from felt.engine.interface.events import Moved
from felt.engine.interface.view import View

_RIVER = 3
_STREETS = (slice(0, 3), slice(3, 4), slice(4, 5))  # of the board
_ACTION = re.compile(r"[fck]|[rb](?P<total>\d{1,18})", re.IGNORECASE | re.ASCII)


class _Betting:
    """By the competition's rules. `turn` is None once the hand is over."""

    def __init__(self, players: int, blinds: tuple[int, int], stack: int) -> None:
        small, big = blinds
        self.spent = [big, small] if players == 2 else [small, big, *[0] * (players - 2)]
        self.stack, self._big_blind = max(stack, big + 1), big
        self.text, self.street, self.live = "", 0, set(range(players))
        self._open_street(after=0 if players == 2 else 1)  # the big blind
        self.before_street = 0

    def _open_street(self, after: int) -> None:
        self.before_street, self._full_raise = max(self.spent), self._big_blind
        self._waiting = self.with_chips()
        self._pass_turn(after)

    def _pass_turn(self, after: int) -> None:
        self.turn = min(self._waiting, key=lambda each: (each - after - 1) % len(self.spent), default=None)

    def with_chips(self) -> set[int]:
        return {each for each in self.live if self.spent[each] < self.stack}

    def may_fold(self) -> bool:
        return self.turn is not None and self.spent[self.turn] < max(self.spent)

    def raise_totals(self) -> range:
        bet = max(self.spent)
        return range(min(bet + self._full_raise, self.stack), self.stack + 1 if bet < self.stack else 0)

    def move(self, action: str, total: int = 0) -> None:
        """Or the nearest move that these rules allow."""
        mover, bet = self.turn, max(self.spent)
        assert mover is not None
        if action == "fold" and self.may_fold():
            self.text += "f"
            self.live.remove(mover)
        elif action == "raise" and (totals := self.raise_totals()):
            self.spent[mover] = total = max(totals[0], min(total, totals[-1]))
            self.text += f"r{total}"
            self._full_raise, self._waiting = max(self._full_raise, total - bet), self.with_chips()
        else:
            self.text += "c"
            self.spent[mover] = bet
        self._waiting = self._waiting - {mover} if len(self.live) > 1 else set()
        self._pass_turn(mover)
        while self.turn is None and len(self.live) > 1 and self.street < _RIVER:
            self.text, self.street = self.text + "/", self.street + 1
            if len(self.with_chips()) > 1:
                self._open_street(after=-1)


class AcpcHand:
    """`events` are the hand so far as `seat` saw it, from the deal on. `chips` is what each seat began with.

    `stack` is what the bot takes everyone to begin with. `states` gathers the messages for it.
    """

    def __init__(
        self, number: int, events: Sequence[Any], seat: int, chips: Sequence[int], stack: int
    ) -> None:
        dealt = events[0]
        self._number, self._seats = number, [hand.seat for hand in dealt.hands]
        self._own = self._seats.index(seat)
        self._cards = {self._own: dealt.hands[self._own].cards}
        self._shown: dict[int, Sequence[Card]] = {}
        self._board: Sequence[Card] = ()
        self._chips = [chips[each] for each in self._seats]
        self._folded: set[int] = set()
        self._betting, self._street = _Betting(len(self._seats), dealt.blinds, stack), 0
        self.states: list[str] = []
        for event in events:
            self._see(event)

    def _see(self, event: Any) -> None:
        if event.type == "posted" and event.kind == "ante":  # the protocol has none
            self._chips[self._seats.index(event.seat)] -= event.amount
        elif event.type == "turned":
            self._board, self._street = event.board, self._street + 1
        elif event.type == "showed":
            self._shown[self._seats.index(event.seat)] = event.cards
        elif isinstance(event, Moved):
            mover = self._seats.index(event.seat)
            if self._reach(mover):
                self._betting.move(event.action, self._total(event._to() or 0))
            if event.action == "fold":
                self._folded.add(mover)

    def _total(self, to: int) -> int:
        """Between two players, a raise for all that either has is told as all-in, whatever the stacks are."""
        total = self._betting.before_street + to
        live = [chips for each, chips in enumerate(self._chips) if each not in self._folded]
        return self._betting.stack if len(live) == 2 and total >= min(live) else total

    def _reach(self, mover: int) -> bool:
        """Go on to that player's turn on this street, and tell it. False if these rules give them none."""
        betting = self._betting
        while betting.turn is not None and betting.street <= self._street:
            if (betting.street, betting.turn) == (self._street, mover):
                self._tell()
                return True
            if mover not in betting.with_chips():
                break
            self._stand_in()
        return False

    def _stand_in(self) -> None:
        """Move for one who, at the real table, has folded already or has no chips."""
        if self._betting.turn != self._own:  # or the bot would answer
            self._tell()
        self._betting.move("fold" if self._betting.turn in self._folded else "call")

    def _tell(self) -> None:
        holes = "|".join("".join(self._cards.get(each, ())) for each in range(len(self._seats)))
        board = "".join("/" + "".join(self._board[cards]) for cards in _STREETS[: self._betting.street])
        self.states.append(f"MATCHSTATE:{self._own}:{self._number}:{self._betting.text}:{holes}{board}")

    def ask(self) -> bool:
        """Whether the bot has a move. It has none if it takes itself to be all-in."""
        return self._reach(self._own)

    def end(self) -> None:
        """The last state is left out if it would need cards that never came."""
        betting = self._betting
        while betting.turn is not None and betting.street <= self._street:
            self._stand_in()
        if betting.street <= self._street:
            if len(betting.live) > 1:
                self._cards |= {each: cards for each, cards in self._shown.items() if each in betting.live}
            self._tell()

    def choice(self, answer: str, view: View) -> Choice:
        """A raise that the bot has the right to expect is cut to what the real table allows."""
        if not (action := _ACTION.fullmatch(answer)):
            raise RefusedError(Code.ILLEGAL, f"An action is f, c, or r and a total, and not {shown(answer)}.")
        if answer in "fF" and not self._betting.may_fold():
            raise RefusedError(Code.ILLEGAL, "The protocol has no fold where a check is free.")
        if answer in "fF":
            return "fold"
        if action["total"] and int(action["total"]) not in (totals := self._betting.raise_totals()):
            span = f"from {totals[0]} to {totals[-1]}, for the whole hand" if totals else "not allowed"
            raise RefusedError(Code.BAD_AMOUNT, f"It answered {answer}, where a raise is {span}.")
        if action["total"] and "raise" in view.actions:
            to = int(action["total"]) - self._betting.before_street
            return "raise", max(view.min_to, min(to, view.max_to))
        return "call" if "call" in view.actions else "check"
