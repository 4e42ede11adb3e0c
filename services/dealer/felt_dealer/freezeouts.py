"""The standings of freezeouts, which have no director: they follow from the table's events."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from felt.engine.events import Left, Placed, RoundOpened
from felt.engine.interface.events import Dealt, Event
from felt.engine.state import TableState
from felt.engine.tournament.events import Blinds, Division
from felt.engine.tournament.names import first_table, freezeout_name
from felt.engine.tournament.standings import Place, Stack, Stage, Standings


class Freezeouts:
    def __init__(self, stored: Iterable[Standings] = ()) -> None:
        self._under_way = {first_table(standings.name): standings for standings in stored}  # by table

    def follow(self, state: TableState, events: Sequence[Event], *, private: bool) -> Standings | None:
        """The new standings, if these events change them. `state` is the table after the events."""
        gone = [event for event in events if isinstance(event, Left)]
        dealt = next((event for event in events if isinstance(event, Dealt)), None)
        before = self._under_way.get(state.name)
        standings = before or (_first(state, dealt, gone, private=private) if dealt else None)
        if standings is None:
            return None
        if dealt and (blinds := getattr(dealt, "blinds", None)):
            standings = replace(standings, blinds=Blinds(small_blind=blinds[0], big_blind=blinds[1]))
        if gone or not before or any(isinstance(event, RoundOpened) for event in events):
            seated = sorted(state.seats.values(), key=lambda who: -who.chips)
            stacks = [
                Stack(name=o.name, chips=o.chips, table=state.name, away=bool(o.leaving)) for o in seated
            ]
            places = sorted([*standings.places, *_places(state, events, gone)], key=lambda each: each.place)
            standings = replace(standings, stacks=tuple(stacks), places=tuple(places))
        standings = replace(standings, state=Stage.PAUSED if state.paused else Stage.RUNNING)
        if standings == before:
            return None
        standings = self._under_way[state.name] = replace(standings, at=events[-1].at)
        if state.seats:
            return standings
        del self._under_way[state.name]
        division = Division.CHIPS if gone[-1].called_off else None
        return replace(standings, state=Stage.FINISHED, tables=(), called_off=division)


def _first(state: TableState, dealt: Dealt, gone: Sequence[Left], *, private: bool) -> Standings:
    chips = [who.chips for who in state.seats.values()] + [left.chips for left in gone]
    return Standings(
        name=freezeout_name(state.name, dealt.round),
        rules=state.rules_name,
        game=state.rules.game,
        state=Stage.RUNNING,
        began=dealt.at,
        entry=state.rules.buy_in_limits()[0],
        pool=sum(chips),
        starts_with=len(chips),
        entrants=len(chips),
        entries=len(chips),
        opener=state.opener,
        private=private,
        tables=(state.name,),
        prizes=(sum(chips),),
    )


def _places(state: TableState, events: Sequence[Event], gone: Sequence[Left]) -> list[Place]:
    """Each takes their stack as their prize. Where the table names no place, the larger stack is higher."""
    named = {event.name: event.place for event in events if isinstance(event, Placed)}
    places = []
    for left in gone:
        ahead = len(state.seats) + sum(other.name in named or other.chips > left.chips for other in gone)
        places.append(Place(name=left.name, place=named.get(left.name, ahead + 1), prize=left.chips))
    return places
