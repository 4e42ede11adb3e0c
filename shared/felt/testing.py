"""Test a game of your own: play it at random, and check what a room promises of every game."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

from felt.audit.replay import Replay
from felt.audit.verdicts import Proof
from felt.audit.verifier import Verifier
from felt.base.errors import RefusedError
from felt.base.limits import MAX_REPLY_BYTES, OPENING_CHIPS
from felt.base.records import encode
from felt.cards.provable import ProvableShoe
from felt.engine.clocks import Clocks
from felt.engine.commands import Command, EndTurn, Leave, Move, Ready, Sit
from felt.engine.events import Joined, RoundOpened
from felt.engine.interface.events import Dealt, Event, Settled
from felt.engine.interface.game import Game
from felt.engine.interface.rules import Rules
from felt.engine.registry import event_classes, event_reader, installed
from felt.engine.table import Table, first_round
from felt.engine.views import view
from felt.presentation.painter import Painter
from felt.protocol.replies import event_datagrams, wire_event

__all__ = ["check_game"]

_CARD = re.compile(rb"\b[2-9TJQKA][shdc]\b")
_COMMANDS_A_ROUND = 1000
_EVENTS_A_ROUND = 1000
_HABITS = (
    "Only evolve may change a round, and all chance is luck.card(), drawn in the order of the event's fields."
)


def check_game(game: Game, *, rounds: int = 200, seed: int = 0, against_house: bool = False) -> None:
    """Play each preset for so many rounds, or raise an error that names the fault, the seed and the events.

    Players come late, leave and run out of time, and the dealer restarts from its log. Unless the game is
    played `against_house`, what some win the others must lose.
    """
    with installed(game):
        for name, rules in game.presets.items():
            if rules._format_name() == "tournament":  # whose tables do nothing without a director
                continue
            evening = _Evening(rules, Random(seed), against_house)
            try:
                evening.play(rounds)
            except Exception as error:
                events = "\n".join(wire_event(event).decode()[:200] for event in evening.round[-40:])
                error.add_note(f"In {name}, with seed {seed}. The round so far:\n{events}\n{_HABITS}")
                raise


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


class _Evening:
    def __init__(self, rules: Rules, chance: Random, against_house: bool) -> None:
        self._rules, self._chance, self._against_house = rules, chance, against_house
        self._shoe, self._replay, self._numbers = ProvableShoe(chance), Replay(), count(1)
        self._names = [f"player{seat}" for seat in range(rules.seats)]
        self._viewers = {
            name: (Verifier(), Painter(rules.game, rules.seats)) for name in (None, *self._names)
        }
        for verifier, _ in self._viewers.values():
            verifier.begin(rules, None)
        self._stacks: dict[int, int] = {}  # by sitting
        self._table = Table(first_round("test-1", "test", rules, at=0), self._shoe)
        self.round: list[Event] = []

    def play(self, rounds: int) -> None:
        self._take([self._table.state.opened, *self._table.begin()])
        for _ in range(rounds * _COMMANDS_A_ROUND):
            if self._replay.rounds >= rounds:
                return
            if self._chance.random() < 0.2:
                self._table = Table.restore(self.round, self._shoe)
            try:
                events = self._table.handle(self._chance.choice(list(self._commands())), at=0)
            except RefusedError:
                continue
            self._take(events)
        raise AssertionError(f"Only {self._replay.rounds} rounds came to an end.")

    def _commands(self) -> Iterator[Command]:
        state, chance, number = self._table.state, self._chance, next(self._numbers)
        if absent := sorted(set(self._names) - {occupant.name for occupant in state.seats.values()}):
            least, most = self._rules.buy_in_limits()
            chips = min(chance.choice([least, 2 * least + 1, OPENING_CHIPS]), most or OPENING_CHIPS)
            yield Sit(absent[0], number, chips)
        for seat, occupant in state.seats.items():
            if chance.random() < 0.05:
                yield Leave(seat, number)
            if occupant.bet is None and state.play is None:
                yield Ready(seat, number, state.round, chance.choice(self._rules.bet_limits()))
        if turn := state.turn:
            amounts = [getattr(turn, "min_to", None), getattr(turn, "max_to", None)]
            yield from (
                Move(turn.seat, number, turn.seq, move, chance.choice(amounts)) for move in turn.actions
            )
        clock = Clocks(self._table, 0).next()
        yield clock[1] if clock and chance.random() < 0.3 else EndTurn()

    def _take(self, events: Sequence[Event]) -> None:
        """They are read back from their JSON, as the log's are."""
        for made in events:
            listed = type(made) in event_classes(self._rules.game)
            _require(listed, f"{type(made).__name__} is missing from the game's events.")
            event = event_reader(self._rules.game)(encode(made))
            _require(
                event == made, f"A field of {type(made).__name__} is not of its type; is a tuple a list?"
            )
            _require(len(self.round) < _EVENTS_A_ROUND, "A round never ends; does evolve take in each event?")
            if isinstance(event, RoundOpened):
                self._check_round()
                self.round = []
            self.round.append(event)
            self._count_chips(event)
            self._replay.add(event)
            for name, (verifier, painter) in self._viewers.items():
                seen = view(event, name)
                size = len(event_datagrams("-" * 30, event.seq, [wire_event(seen)])[0])
                _require(size <= MAX_REPLY_BYTES, f"A {event.type} event is too large for a datagram.")
                painter.add(seen)
                for verdict in verifier.add(seen):
                    _require(verdict.proof is not Proof.FAILED, f"A player would be told: {verdict}")
        self._check_secrets()

    def _count_chips(self, event: Event) -> None:
        if isinstance(event, Joined):
            self._stacks[event.sitting] = event.chips
        elif isinstance(event, Settled):
            self._stacks[event.sitting] += event.net
            _require(event.chips == self._stacks[event.sitting], f"{event.name}'s chips do not add up.")
            _require(event.chips >= 0, f"{event.name} has lost more chips than they had.")

    def _check_round(self) -> None:
        dealt_in = [hand.seat for event in self.round if isinstance(event, Dealt) for hand in event.hands]
        results = [event for event in self.round if isinstance(event, Settled)]
        _require(sorted(e.seat for e in results) == sorted(dealt_in), "Each hand must be settled, once.")
        total = sum(event.net for event in results)
        _require(self._against_house or not total, f"The results add up to {total}, and not to 0.")
        self._check_secrets()

    def _check_secrets(self) -> None:
        """Every card that stands anywhere in a view must be one that was dealt or shown to its viewer."""
        for name in self._viewers:
            seen = [view(event, name) for event in self.round]
            known = set(self._table.state.dealing.order(seen))
            for event in seen:
                for card in map(bytes.decode, _CARD.findall(wire_event(event))):
                    _require(
                        card in known,
                        f"The {event.type} event gives away the {card}, which its viewer was never shown.",
                    )
