"""The way through the screens: lobby, name, table, and the lobby again."""

from collections.abc import Callable
from dataclasses import replace

from felt.base.errors import Code
from felt.client import FeltError, Player, RefusedError, UntrustedRoomError
from felt.client.discovery import all_rules, all_tables
from felt.client.keyring import Keyring
from felt.presentation.seat import SeatController
from felt_terminal.arrival import Ask, SeatRequest, Venue
from felt_terminal.commentary import first_meeting
from felt_terminal.device_link import DeviceLink
from felt_terminal.fullscreen.commands import Commands
from felt_terminal.fullscreen.controls import Controls
from felt_terminal.fullscreen.device_link import DeviceLinkScreen
from felt_terminal.fullscreen.lobby import Choice, LobbyScreen
from felt_terminal.fullscreen.program import Program
from felt_terminal.fullscreen.query import QueryScreen
from felt_terminal.fullscreen.table import TableScreen
from felt_terminal.invited_bots import InvitedBots
from felt_terminal.plain_seat import Preferences
from felt_terminal.visits import take_leave


class Navigation:
    def __init__(
        self, venue: Venue, keyring: Keyring, preferences: Preferences, request: SeatRequest
    ) -> None:
        self._venue, self._keyring, self._preferences, self._request = venue, keyring, preferences, request
        self._last_table: str | None = None

    async def play(self, program: Program) -> None:
        request = self._request
        chosen = request.rules or request.table or request.demo
        try:
            # One who comes by a link may be in the middle of a hand.
            if chosen or request.key:
                await self._sit(program, replace(request, resume=not chosen))
        except RefusedError as refusal:
            if chosen or refusal.code != Code.NOT_SEATED:
                raise
        if not request.rounds:
            request.demo = False
            await self._browse(program)

    async def _browse(self, program: Program) -> None:
        room, notice = await self._venue.find(), ""
        while True:
            rules, tables = await all_rules(room), await all_tables(room)
            choice = await program.ask(
                LobbyScreen(room, rules, tables, self._last_table, notice, self._link_opener(program))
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
            await watch_table(program, self._venue, listing.table, has_lobby=True)
        elif choice.purpose == "new":
            await self._sit(program, replace(self._request, rules=listing.rules, table=None, new_table=True))
        else:
            await self._sit(program, replace(self._request, rules=None, table=listing.table))

    async def _sit(self, program: Program, request: SeatRequest) -> None:
        async with self._venue.sit(request, self._keyring, _ask_in(program)) as player:
            self._request.name, self._last_table = player.name, player.table
            self._request.key = self._request.use_key = None  # the room's key is now settled
            await self._stay(program, player)

    def _link_opener(self, program: Program) -> Callable[[], object] | None:
        """What shows the link to another device, for one who has a name."""
        if (name := self._request.name or self._keyring.usual_name()) is None:
            return None
        return lambda: program.push_screen(
            DeviceLinkScreen(lambda: DeviceLink.of(self._request.keys(name, self._keyring), self._venue))
        )

    async def _stay(self, program: Program, player: Player) -> None:
        request, preferences = self._request, self._preferences
        seat = SeatController(player, confirm_folds=preferences.confirm_folds)
        commands = Commands(player, seat, preferences.pace, demo=request.demo, rounds=request.rounds)
        commands.note = first_meeting(player)
        bots = InvitedBots(player, self._keyring, preferences.pace, commands.tell)
        controls = Controls(player, seat, commands, bots)
        table = TableScreen(player, seat, controls, self._link_opener(program), has_lobby=not request.rounds)
        try:
            await _follow(program, table)
        finally:
            commands.stop()
            try:
                await bots.stop()  # first, or the host's going would deal them into one more round
            finally:
                program.farewell = await take_leave(player, seat)


async def watch_table(program: Program, venue: Venue, table: str, *, has_lobby: bool = False) -> None:
    async with venue.watch(table, _ask_in(program)) as player:
        await _follow(program, TableScreen(player, SeatController(player), None, None, has_lobby=has_lobby))


def _ask_in(program: Program) -> Ask:
    return lambda query: program.ask(QueryScreen(query))


async def _follow(program: Program, table: TableScreen) -> None:
    await program.push_screen(table)
    try:
        await table.follow()
    finally:
        while program.is_running and table in program.screen_stack:
            program.say("Leaving the table…")
            program.pop_screen()
