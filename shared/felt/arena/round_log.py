"""An arena's round as a table would have logged it.

The arena plays only the game, and keeps no log. When one is asked for, a real table is dealt the same cards
and sent the same moves.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from felt.arena.shoe import SeededShoe
from felt.cards import Card
from felt.cards.card import DECK_SIZE
from felt.engine.commands import Command, EndShowing, Move, Ready, Shuffle, StartRound
from felt.engine.events import RoundOpened, RoundStart, Seated
from felt.engine.formats import format_of
from felt.engine.formats.freezeout import Freezeout
from felt.engine.interface.events import Dealt, Event, Moved
from felt.engine.interface.game import Carry, Entrant
from felt.engine.interface.rules import Rules
from felt.engine.table import Table


@dataclass(slots=True)
class Opening:
    """What a round starts from. `shuffled` is whether its shoe is new, and `position` how far it is dealt."""

    round: int
    seq: int
    entrants: Sequence[Entrant]
    carry: Carry
    shuffled: bool
    position: int


class _SameCards:
    """A table's `Shoe`, which gives what the arena's has given."""

    def __init__(self, shoe: SeededShoe) -> None:
        self._shoe = shoe

    def renew(self, shuffle: object, decks: int) -> None:
        pass

    def extend(self, shuffle: object, discards: int) -> None:
        pass

    def card_at(self, position: int) -> Card:
        return self._shoe.order[position]

    def pick(self, options: Sequence[int]) -> int:
        return self._shoe._pick(options)


class RoundLog:
    def __init__(self, rules: Rules, rules_name: str, opening: Opening, shoe: SeededShoe) -> None:
        self._entrants, self._taken = opening.entrants, 0
        opened = _opened(rules, rules_name, opening, shoe.number)
        self._table = Table(opened, _SameCards(shoe))
        self.events: list[Event] = [opened, *self._table.begin()]
        if not self._table.format.shuffles_by_itself:
            self._send(Shuffle())

    def catch_up(self, played: Sequence[Event]) -> None:
        """`played` is the game's own events so far."""
        state = self._table.state
        for event in played[self._taken :]:
            if isinstance(event, Moved):
                assert state.turn is not None
                self._send(Move(event.seat, None, state.turn.seq, str(event.action), event._to()))
            elif isinstance(event, Dealt) and state.opened.auto:
                self._send(StartRound())
            elif isinstance(event, Dealt):
                for entrant in self._entrants:
                    self._send(Ready(entrant.seat, None, state.round, entrant.bet))
        self._taken = len(played)
        if state.may_show:
            self._send(EndShowing())

    def _send(self, command: Command) -> None:
        for event in self._table.handle(command, 0):
            if isinstance(event, RoundOpened):
                break
            self.events.append(event)


def _opened(rules: Rules, rules_name: str, opening: Opening, shoe: int) -> RoundOpened:
    entrants = opening.entrants
    return RoundOpened(
        seq=opening.seq,
        round=opening.round,
        game=rules.game,
        rules=rules_name,
        seats=tuple(Seated(seat=each.seat, name=each.name, chips=each.chips) for each in entrants),
        auto=bool(rules._pause_seconds()),
        start=RoundStart(
            table=f"{rules_name}-1",
            rules=rules,
            sittings=tuple(each.sitting for each in entrants),
            ids=(0,) * len(entrants),
            shoe=shoe - opening.shuffled,
            shoe_size=0 if opening.shuffled else DECK_SIZE * rules.shoe_plan()[0],
            shoe_position=opening.position,
            carry=dict(opening.carry),
            players=len(entrants) if format_of(rules) is Freezeout else None,
        ),
    )
