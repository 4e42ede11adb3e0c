"""Playing one round from a stacked deck."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from pydantic import BaseModel, Field, StrictInt, ValidationError

from felt.base.errors import BadInputError, FeltError, RefusedError, first_fault, unknown
from felt.base.limits import OPENING_CHIPS
from felt.cards import Card, parse_cards
from felt.cards.shoe import StackedShoe
from felt.engine.commands import EndShowing, Move, Ready, Sit, StartRound
from felt.engine.events import Shuffled
from felt.engine.interface.events import Event, Settled
from felt.engine.interface.rules import Rules
from felt.engine.menu import Menu, build_rules
from felt.engine.registry import all_actions
from felt.engine.table import Table, first_round


class _Seat(BaseModel, extra="forbid"):
    name: str
    chips: StrictInt = OPENING_CHIPS
    bet: StrictInt | None = None


class _Scenario(BaseModel, extra="forbid"):
    cards: str | list[str]
    actions: list[str] = []
    seats: list[_Seat] = Field(min_length=1)
    rules: dict[str, object] = {}


@dataclass
class Played:
    """How a scenario went. `nets` is in seat order, and is empty unless the round ended."""

    game: str = ""
    events: list[Event] = field(default_factory=list)
    cards_used: int = 0
    error: str | None = None

    @property
    def story(self) -> list[Event]:
        """Without the next round's opening, or the shuffles, which a stacked deck ignores."""
        return [event for event in self.events if event.round == 1 and not isinstance(event, Shuffled)]

    @property
    def nets(self) -> list[int]:
        return [event.net for event in self.events if isinstance(event, Settled)]


def play_scenario(fields: Mapping[str, object], menu: Menu) -> Played:
    played, shoe = Played(), StackedShoe(())
    try:
        scenario = _read(fields)
        cards = parse_cards(scenario.cards if isinstance(scenario.cards, str) else " ".join(scenario.cards))
        if Card.HIDDEN in cards:
            raise BadInputError("A scenario's cards are all known; ?? is not a card.")
        rules = build_rules({"base": menu.default, **scenario.rules}, menu.rules)
        played.game, shoe = rules.game, StackedShoe(cards)
        for events in _play(scenario, rules, shoe):
            played.events += events
    except FeltError as error:
        played.error = str(error)
    played.cards_used = shoe.used
    return played


def _read(fields: Mapping[str, object]) -> _Scenario:
    try:
        return _Scenario.model_validate(fields)
    except ValidationError as error:
        for fault in error.errors():
            if fault["type"] == "extra_forbidden":
                model = _Scenario if len(fault["loc"]) == 1 else _Seat
                raise unknown("field", str(fault["loc"][-1]), model.model_fields) from None
        raise BadInputError(f"{first_fault(error)}.") from None


def _play(scenario: _Scenario, rules: Rules, shoe: StackedShoe) -> Iterator[list[Event]]:
    # Whoever is listed plays, as long as the game itself allows so few.
    fewest = type(rules).model_fields["min_players"].default
    if len(scenario.seats) < fewest:
        raise BadInputError(f"{rules.game} takes {fewest} seats or more.")
    rules = rules.model_copy(update={"min_players": fewest})
    opened = first_round("scenario-1", "scenario", rules, at=0)
    table, ids = Table(opened, shoe), count(1)
    yield [opened, *table.begin()]
    try:
        for seat, player in enumerate(scenario.seats):
            yield table.handle(Sit(player.name, seat + 1, player.chips, players=len(scenario.seats)), at=0)
        if opened.auto:
            yield table.handle(StartRound(), at=0)
        else:
            for seat, player in enumerate(scenario.seats):
                yield table.handle(Ready(seat, next(ids), opened.round, player.bet), at=0)
    except RefusedError as refusal:
        raise FeltError(f"{player.name} cannot play: {refusal}") from None
    for number, typed in enumerate(scenario.actions, 1):
        yield _act(table, number, typed, next(ids))
    if turn := table.state.turn:
        name = table.state.seats[turn.seat].name
        raise FeltError(f"The actions ran out: {name} may still {', '.join(turn.actions)}.")
    if table.state.may_show:
        yield table.handle(EndShowing(), at=0)


def _act(table: Table, number: int, typed: str, command_id: int) -> list[Event]:
    forbidden = typed.strip().startswith("!")
    action, _, amount = " ".join(typed.strip().removeprefix("!").lower().split()).partition(" ")
    if amount and not (amount.isascii() and amount.isdigit() and len(amount) < 13):
        raise BadInputError(f"Action {number} has no whole number after its move, as in 'raise 40'.")
    if action not in all_actions():
        raise unknown("action", action, all_actions())
    turn = table.state.turn
    if turn is None:
        if forbidden:
            return []
        raise FeltError(f"Action {number} ({action}) is left over: the round has ended.")
    try:
        events = table.handle(
            Move(turn.seat, command_id, turn.seq, action, int(amount) if amount else None), at=0
        )
    except RefusedError as refusal:
        if forbidden:
            return []
        raise FeltError(f"Action {number} ({action}) was refused: {refusal}") from None
    if forbidden:
        raise FeltError(f"Action {number} (!{action}) should have been refused, but was accepted.")
    return events
