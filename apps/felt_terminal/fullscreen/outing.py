"""The way through the screens: lobby, name, table, and the lobby again."""

from collections.abc import Callable
from dataclasses import replace

from felt.base.errors import Code
from felt.client import FeltError, Player, RefusedError, UntrustedRoomError
from felt.client.discovery import all_rules, all_tables
from felt.client.keyring import Keyring
from felt.presentation.seat import SeatController
from felt_terminal.arrival import Ask, Venue, Wishes
from felt_terminal.commentary import first_meeting
from felt_terminal.fullscreen.acts import Acts
from felt_terminal.fullscreen.asking import QueryScreen
from felt_terminal.fullscreen.controls import Controls
from felt_terminal.fullscreen.lobby import Choice, LobbyScreen
from felt_terminal.fullscreen.program import Program
from felt_terminal.fullscreen.table import TableScreen
from felt_terminal.fullscreen.ticket import TicketScreen
from felt_terminal.guests import Guests
from felt_terminal.moving import Ticket
from felt_terminal.seat import Manner
from felt_terminal.visits import take_leave


class Outing:
    def __init__(self, venue: Venue, keyring: Keyring, manner: Manner, wishes: Wishes) -> None:
        self._venue, self._keyring, self._manner, self._wishes = venue, keyring, manner, wishes
        self._last_table: str | None = None

    async def play(self, program: Program) -> None:
        wishes = self._wishes
        chosen = wishes.rules or wishes.table or wishes.demo
        try:
            # One who comes by a link may be in the middle of a hand.
            if chosen or wishes.key:
                await self._sit(program, replace(wishes, resume=not chosen))
        except RefusedError as refusal:
            if chosen or refusal.code != Code.NOT_SEATED:
                raise
        if not wishes.rounds:
            wishes.demo = False
            await self._browse(program)

    async def _browse(self, program: Program) -> None:
        room, notice = await self._venue.find(), ""
        while True:
            rules, tables = await all_rules(room), await all_tables(room)
            choice = await program.ask(
                LobbyScreen(room, rules, tables, self._last_table, notice, self._mover(program))
            )
            self._last_table, notice = choice.listing.table, ""
            try:
                await self._go(program, choice)
            except UntrustedRoomError:
                raise  # to the normal screen, where its fingerprints can be read and copied
            except FeltError as error:
                notice = str(error)

    async def _go(self, program: Program, choice: Choice) -> None:
        listing = choice.listing
        program.say(
            f"Going to {f'a new {listing.rules} table' if choice.purpose == 'new' else listing.table}…"
        )
        if choice.purpose == "watch":
            await look_on(program, self._venue, listing.table, has_lobby=True)
        elif choice.purpose == "new":
            await self._sit(program, replace(self._wishes, rules=listing.rules, table=None, new_table=True))
        else:
            await self._sit(program, replace(self._wishes, rules=None, table=listing.table))

    async def _sit(self, program: Program, wishes: Wishes) -> None:
        async with self._venue.sit(wishes, self._keyring, _asking(program)) as player:
            self._wishes.name, self._last_table = player.name, player.table
            self._wishes.key = self._wishes.use_key = None  # the room's key is now settled
            await self._stay(program, player)

    def _mover(self, program: Program) -> Callable[[], object] | None:
        """What shows the link to another device, for one who has a name."""
        if (name := self._wishes.name or self._keyring.usual_name()) is None:
            return None
        return lambda: program.push_screen(
            TicketScreen(lambda: Ticket.of(self._wishes.keys(name, self._keyring), self._venue))
        )

    async def _stay(self, program: Program, player: Player) -> None:
        wishes, manner = self._wishes, self._manner
        seat = SeatController(player, confirm_folds=manner.confirm_folds)
        acts = Acts(player, seat, manner.pace, demo=wishes.demo, rounds=wishes.rounds)
        acts.note = first_meeting(player)
        guests = Guests(player, self._keyring, manner.pace, acts.tell)
        controls = Controls(player, seat, acts, guests)
        table = TableScreen(player, seat, controls, self._mover(program), has_lobby=not wishes.rounds)
        try:
            await _follow(program, table)
        finally:
            acts.stop()
            try:
                await guests.see_off()  # first, or the host's going would deal them into one more round
            finally:
                program.farewell = await take_leave(player, seat)


async def look_on(program: Program, venue: Venue, table: str, *, has_lobby: bool = False) -> None:
    async with venue.watch(table, _asking(program)) as player:
        await _follow(program, TableScreen(player, SeatController(player), None, None, has_lobby=has_lobby))


def _asking(program: Program) -> Ask:
    return lambda query: program.ask(QueryScreen(query))


async def _follow(program: Program, table: TableScreen) -> None:
    await program.push_screen(table)
    try:
        await table.follow()
    finally:
        while program.is_running and table in program.screen_stack:
            program.say("Leaving the table…")
            program.pop_screen()
