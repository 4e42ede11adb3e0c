"""The standings of a tournament, from what its director knows."""

from math import ceil

from felt.engine.director.director import Director
from felt.engine.tournament.sheet import Sheet
from felt.engine.tournament.standings import Place, Stack, Stage, Standings


def stage_of(sheet: Sheet) -> Stage:
    if sheet.finished:
        return Stage.FINISHED
    if not sheet.began:
        return Stage.GATHERING
    if sheet.paused:
        return Stage.PAUSED
    return Stage.BREAK if sheet.clock.on_break else Stage.RUNNING


def standings_of(director: Director, at: int) -> Standings:
    sheet, seating = director.sheet, director.seating
    clock, schedule, goes_on = sheet.clock, sheet.schedule, not sheet.finished
    ms_left, blinds, following = (
        clock.ms_left(schedule),
        *map(schedule.blinds, (clock.level, clock.level + 1)),
    )
    stacks = [
        Stack(name=who.name, chips=who.chips, table=table.state.name, away=who.is_absent)
        for table, who in seating.players()
    ]
    return Standings(
        name=sheet.name,
        rules=sheet.rules_name,
        game=sheet.rules.game,
        state=stage_of(sheet),
        at=at,
        began=sheet.began,
        entry=sheet.rules.entry,
        pool=sheet.pool,
        starts_with=sheet.starts_with,
        entrants=len(sheet.entrants),
        entries=sheet.entries,
        entry_open=sheet.entry_is_open,
        opener=sheet.opener,
        private=sheet.private,
        level=clock.level,
        blinds=blinds,
        next_blinds=following if goes_on and following != blinds else None,
        seconds_left=ceil(ms_left / 1000) if goes_on and ms_left is not None else None,
        hands_left=clock.hands_left(schedule) if goes_on else None,
        break_next=goes_on and clock.break_is_next(schedule),
        hand_for_hand=goes_on and sheet.hand_for_hand,
        called_off=sheet.called_off,
        tables=tuple(table.state.name for table in seating.in_use().values()),
        prizes=sheet.prizes(),
        stacks=tuple(sorted(stacks, key=lambda stack: -stack.chips)),
        places=tuple(
            Place(
                name=name,
                place=place,
                prize=sheet.entrants[name].paid or 0,
                may_reenter=sheet.may_reenter(name),
            )
            for place, names in sheet.places().items()
            for name in names
        ),
    )
