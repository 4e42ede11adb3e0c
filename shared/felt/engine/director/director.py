"""The director runs one tournament. It acts only by commands to its tables, and each leaves an event."""

from collections.abc import Mapping
from math import ceil
from random import Random

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_ENTRANTS
from felt.engine import commands as c
from felt.engine.director.cashier import Cashier
from felt.engine.director.seating import House, Seating
from felt.engine.events import Joined, Leaving, RoundOpened, Started, Stayed
from felt.engine.formats.tournament_table import TournamentTable
from felt.engine.interface.events import Dealt, Event, Settled
from felt.engine.player_events import Paused, Pauser, Resumed, SatIn, SatOut
from felt.engine.table import Table
from felt.engine.tournament.events import CalledOff, Division, Held, Hold, LevelSet, Released
from felt.engine.tournament.sheet import Entrant, Sheet

_NEWS = (RoundOpened, Dealt, Settled, Leaving, Stayed, SatOut, SatIn)


class Director:
    """Every check comes before the first event, so what is refused changes nothing.

    It sets `changed` when its sheet or its standings may have, for whoever stores them to clear.
    """

    def __init__(self, sheet: Sheet, tables: Mapping[int, Table], house: House, chance: Random) -> None:
        self.sheet, self.changed, self._house = sheet, False, house
        self.seating = Seating(sheet, tables, house, chance)
        self._cashier = Cashier(sheet, self.seating, house)

    @property
    def clock_runs(self) -> bool:
        sheet = self.sheet
        return bool(sheet.began) and not (sheet.paused or sheet.called_off or sheet.finished)

    def objection_to(self, name: str) -> RefusedError | None:
        """Why this player may not enter now."""
        sheet = self.sheet
        if not sheet.entry_is_open:
            return RefusedError(Code.TABLE_FULL, f"Entry to {sheet.name} has closed.")
        if (entrant := sheet.entrants.get(name)) is None:
            full = RefusedError(Code.TABLE_FULL, f"{sheet.name} has its {MAX_ENTRANTS} players.")
            return full if len(sheet.entrants) >= MAX_ENTRANTS else None
        if not entrant.out:
            return RefusedError(Code.NOT_NOW, f"You are still in {sheet.name}.")
        if not sheet.may_reenter(name):
            more = "further " if sheet.rules.reentries else ""
            return RefusedError(Code.TABLE_FULL, f"You are out of {sheet.name}, which has no {more}re-entry.")
        return None

    def enter(self, sit: c.Sit) -> None:
        """The first to enter says how many players it starts with."""
        sheet, rules = self.sheet, self.sheet.rules
        if objection := self.objection_to(sit.name):
            raise objection
        TournamentTable.check_entry(rules, sit)
        if not sheet.entrants:
            sheet.asked_for = sheet.starts_with = sit.players or rules.players or rules.seats
            sheet.opener = sheet.opener or sit.name
        earlier = sheet.entrants.get(sit.name)
        sheet.entrants[sit.name] = Entrant(entries=earlier.entries + 1 if earlier else 1)
        table, seat = self.seating.draw(sheet.players_left if sheet.began else sheet.starts_with)
        joined = Joined(
            seat=seat,
            name=sit.name,
            sitting=sit.sitting,
            chips=rules.stack,
            bot=sit.bot,
            promise=sit.promise,
            tournament=sheet.name,
            entry=rules.entry,
        )
        (logged,) = self._house.run(table, c.Direct(joined))
        if not sheet.began and len(sheet.entrants) == sheet.starts_with:
            sheet.began = logged.at
        self._proceed()

    def handle(self, table: Table, command: c.Command, at: int) -> None:
        """A player's command, or a clock's, at one of the tables."""
        match command:
            case c.Leave() if not self.sheet.began:
                self._cashier.refund(table, table.state.occupant(command.seat), command.reason, command.id)
                self._proceed()
            case c.Start():
                self._check_opener(table, command.seat)
                self._check_start()
                players = len(self.sheet.entrants)
                self._tell(table, Started(seat=command.seat, id=command.id, players=players))
                self.start(at)
            case c.Pause() | c.Resume():
                self._check_opener(table, command.seat)
                self._pause_for_opener(table, command)
            case c.Divide():
                self._check_opener(table, command.seat)
                self.call_off(command.division, (table, command))
            case _:
                self._observe(table, self._house.run(table, command))

    def start(self, at: int) -> None:
        """With those who have entered."""
        self._check_start()
        self.sheet.began, self.sheet.starts_with = at, len(self.sheet.entrants)
        self._proceed()

    def pause(self, by: Pauser | None) -> None:
        """With None, resume."""
        self.sheet.paused = by
        self._proceed()

    def call_off(self, division: Division, asked: tuple[Table, c.Divide] | None = None) -> None:
        """It ends once the hands in play have. `asked` is the opener's table and command."""
        sheet = self.sheet
        if sheet.called_off:
            raise RefusedError(Code.NOT_NOW, f"{sheet.name} has been called off already.")
        if division is Division.REFUND and sheet.paid_out:
            raise RefusedError(Code.ILLEGAL, "A prize has been paid, so divide the rest by chips or equally.")
        sheet.called_off, sheet.to_deal = division if sheet.began else Division.REFUND, []
        for table in self.seating.in_use().values():
            seat, command_id = (asked[1].seat, asked[1].id) if asked and asked[0] is table else (None, None)
            self._tell(table, CalledOff(division=sheet.called_off, seat=seat, id=command_id))
        self._proceed()

    def advance(self, ms: int) -> None:
        """So much time has passed in which the room was at work."""
        if not self.clock_runs:
            return
        sheet = self.sheet
        away = all(who.is_absent for _, who in self.seating.players())
        sheet.deserted_ms = sheet.deserted_ms + ms if away and not sheet.clock.on_break else 0
        sheet.clock.advance(ms, sheet.schedule)
        if sheet.deserted_ms >= sheet.rules.idle_seconds * 1000:
            self.call_off(Division.CHIPS)
        else:
            self._proceed()

    def _check_opener(self, table: Table, seat: int | None) -> None:
        if seat is None or table.state.occupant(seat).name != self.sheet.opener:
            opener = f"{self.sheet.opener}, who opened {self.sheet.name},"
            raise RefusedError(Code.ILLEGAL, f"Only {opener} or the host can do that.")

    def _check_start(self) -> None:
        sheet = self.sheet
        if sheet.began:
            raise RefusedError(Code.NOT_NOW, f"{sheet.name} has begun.")
        if len(sheet.entrants) < sheet.rules.min_players:
            raise RefusedError(Code.NOT_NOW, f"It takes {sheet.rules.min_players} players.")

    def _pause_for_opener(self, table: Table, command: c.Pause | c.Resume) -> None:
        sheet, pausing = self.sheet, isinstance(command, c.Pause)
        if pausing == bool(sheet.paused):
            raise RefusedError(
                Code.NOT_NOW, f"{sheet.name} is {'paused already' if pausing else 'not paused'}."
            )
        if sheet.paused is Pauser.HOST:
            raise RefusedError(Code.ILLEGAL, f"The host paused {sheet.name}, so only the host can resume it.")
        self._tell(table, (Paused if pausing else Resumed)(seat=command.seat, id=command.id))
        self.pause(Pauser.OPENER if pausing else None)

    def _observe(self, table: Table, events: list[Event]) -> None:
        if not (news := [event for event in events if isinstance(event, _NEWS)]):
            return
        sheet = self.sheet
        number = next(number for number, each in self.seating.tables.items() if each is table)
        for event in news:
            if isinstance(event, Dealt):
                sheet.clock.hands[number] = sheet.clock.hands.get(number, 0) + 1
                sheet.to_deal = [other for other in sheet.to_deal if other != number]
            elif isinstance(event, Settled) and not event.chips:
                sheet.busted[event.name] = -event.net
        hands = sheet.schedule.level_hands
        if table.state.play is None and 0 < hands <= sheet.clock.hands.get(number, 0):
            sheet.clock.turn(sheet.schedule)
        self._proceed()

    def _proceed(self) -> None:
        """All that the director does before it must wait again."""
        sheet, self.changed = self.sheet, True
        if not (sheet.hand_for_hand and (sheet.to_deal or self._is_in_play())):
            self._between_hands()
        if sheet.finished:
            return
        self._cashier.pay_prizes()
        players = [who for _, who in self.seating.players()]
        if sheet.began and not sheet.called_off and all(who.leaving for who in players):
            self.call_off(Division.CHIPS)
            return
        if sheet.paused is Pauser.OPENER and not any(
            w.name == sheet.opener and not w.leaving for w in players
        ):
            sheet.paused = None  # since they could not end it
        short = self.seating.short_tables() if sheet.began else set()
        for number, table in self.seating.tables.items():
            if table.state.seats or number == 1:
                self._instruct(table, self._hold(number, table, short))

    def _between_hands(self) -> None:
        sheet, seating = self.sheet, self.seating
        if sheet.began:
            self._cashier.knock_out()
        if sheet.called_off and not self._is_in_play():
            self._cashier.divide(sheet.called_off)
        if sheet.finished or sheet.called_off or not sheet.began:
            return
        seating.rearrange()
        on_the_bubble = not sheet.entry_is_open and sheet.players_left == len(sheet.prizes()) + 1
        sheet.hand_for_hand = on_the_bubble and len(seating.in_use()) > 1
        if sheet.hand_for_hand and not self._is_in_play():
            sheet.to_deal = [
                number for number, table in seating.in_use().items() if len(table.state.seats) > 1
            ]

    def _is_in_play(self) -> bool:
        return any(table.state.play is not None for table in self.seating.tables.values())

    def _hold(self, number: int, table: Table, short: set[int]) -> Hold | None:
        sheet = self.sheet
        if not sheet.began:
            return Hold.GATHERING
        if sheet.called_off:
            return Hold.CALLED_OFF
        if sheet.clock.on_break:
            return Hold.BREAK
        if table.state.play is not None or number in sheet.to_deal:
            return None
        if sheet.hand_for_hand:
            return Hold.HAND_FOR_HAND
        return Hold.SHORT if number in short else None

    def _instruct(self, table: Table, hold: Hold | None) -> None:
        """Bring a table in line with the level, the pause and the hold."""
        sheet, state = self.sheet, table.state
        assert isinstance(table.format, TournamentTable)
        if (blinds := sheet.schedule.blinds(sheet.clock.level)) != table.format.coming_blinds():
            small, big = blinds.small_blind, blinds.big_blind
            self._tell(
                table, LevelSet(level=sheet.clock.level, small_blind=small, big_blind=big, ante=blinds.ante)
            )
        if state.paused != sheet.paused:
            by_opener = (sheet.paused or state.paused) is Pauser.OPENER
            self._tell(table, (Paused if sheet.paused else Resumed)(by_opener=by_opener))
        if hold != state.held:
            seconds = ceil((sheet.clock.ms_left(sheet.schedule) or 0) / 1000) if hold is Hold.BREAK else None
            self._tell(table, Held(why=hold, seconds=seconds) if hold else Released())
        if table.format.awaits_shuffle:
            self._house.run(table, c.Shuffle())

    def _tell(self, table: Table, event: Event) -> None:
        self._house.run(table, c.Direct(event))
