"""`acpc:COMMAND`: a program written for the Annual Computer Poker Competition, as a `Bot`."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from felt.arena.acpc_hand import AcpcHand
from felt.arena.acpc_program import AcpcProgram
from felt.arena.faults import START_SECONDS, BotDiedError, BotHungError
from felt.arena.setting import usual_stack
from felt.base.errors import BadInputError, Code, RefusedError, printable, shown
from felt.base.limits import MAX_SEATS
from felt.cards import Card
from felt.engine.events import RoundOpened
from felt.engine.interface.bot import Bot, Choice
from felt.engine.interface.events import Dealt, Event, Settled
from felt.engine.interface.rules import Rules
from felt.engine.interface.view import View

ACPC = "acpc:"

_GAMES = ("holdem", "omaha")


class AcpcBot(Bot):
    """`seconds` is its time for a move; by default the table's.

    It is sent the states of a hand when it is to move and when the hand is over, since only then do the
    events tell what everyone began with.
    """

    def __init__(self, typed: str, seconds: float | None = None) -> None:
        self.name, self._command, self._seconds = printable(typed), typed.removeprefix(ACPC), seconds
        self._rules: Rules | None = None
        self._events: list[Any] = []  # of the hand, from its deal
        self._number, self._sent = -1, 0
        self._program: AcpcProgram | None = self._start()

    def _start(self) -> AcpcProgram:
        self._sent = 0
        try:
            return AcpcProgram(self._command, max(START_SECONDS, self._seconds or 0))
        except BadInputError as error:
            raise BadInputError(f"{self.name}: {error}") from None

    def _watches(self, rules: Rules) -> bool:
        if rules.game not in _GAMES:
            raise BadInputError(f"{self.name} plays only poker, and these rules are for {rules.game}.")
        self._rules = rules
        return True

    def bet(self, view: View) -> int:
        self._watches(view.rules)
        return super().bet(view)

    def see(self, event: Event) -> None:
        if isinstance(event, RoundOpened):
            self._events = []
        elif isinstance(event, Dealt):
            self._events, self._number, self._sent = [event], self._number + 1, 0
        elif self._events:
            self._events.append(event)
            if isinstance(event, Settled):
                self._tell_the_end()

    def _tell_the_end(self) -> None:
        hands, rules = self._events[0].hands, self._rules
        began = {each.seat: each.chips - each.net for each in self._events if isinstance(each, Settled)}
        own = [hand.seat for hand in hands if Card.HIDDEN not in hand.cards]
        if self._program and own and len(began) == len(hands) and rules and rules.game in _GAMES:
            hand = self._hand(rules, own[0], [began.get(seat, 0) for seat in range(MAX_SEATS)])
            hand.end()
            with suppress(OSError):  # its next move will show that it has gone
                self._program.send(hand.states[self._sent :], self._seconds or rules.turn_seconds)

    def _hand(self, rules: Rules, seat: int, chips: Sequence[int]) -> AcpcHand:
        return AcpcHand(self._number, self._events, seat, chips, usual_stack(rules))

    def act(self, view: View) -> Choice:
        self._watches(view.rules)
        hand = self._hand(view.rules, view.seat, [*map(sum, zip(view.stacks, view.paid, strict=True))])
        if not hand.ask():
            return hand.choice("c", view)
        seconds = self._seconds or view.rules.turn_seconds
        try:
            self._program = self._program or self._start()
            answer = self._answer(self._program, hand.states, seconds)
        except BadInputError as error:
            raise BotDiedError(str(error)) from None
        except OSError as error:
            if self._program:
                self._program.stop()
            self._program = None
            if isinstance(error, TimeoutError):
                raise BotHungError(f"{self.name} gave no answer in {seconds:g} seconds.") from None
            raise BotDiedError(f"{self.name} closed its connection, at {hand.states[-1]}.") from None
        return hand.choice(answer, view)

    def _answer(self, program: AcpcProgram, states: list[str], seconds: float) -> str:
        """An answer to some other state is passed over, as the competition's dealer does."""
        deadline, asked = time.monotonic() + seconds, states[-1].split(":")
        program.send(states[self._sent :], seconds)
        self._sent = len(states)
        while True:
            fields = (line := program.line(deadline)).split(":")
            if len(fields) != len(asked) + 1 or fields[0] != asked[0]:
                wanted = "the state, a colon and an action"
                raise RefusedError(Code.ILLEGAL, f"An answer is {wanted}, and not {shown(line, 200)}.")
            if fields[:4] == asked[:4]:  # the cards may be in another order
                return fields[-1]

    def close(self) -> None:
        if self._program:
            self._program.close()
