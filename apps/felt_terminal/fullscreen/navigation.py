"""The way through the screens: lobby, name, table, and the lobby again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input, Static

from felt.base.errors import Code
from felt.client import FeltError, Player, RefusedError, UntrustedRoomError
from felt.client.discovery import FoundRoom, all_rules, all_tables
from felt.client.keyring import Keyring
from felt.client.standings_reader import standings_at
from felt.engine.interface.rules import Rules
from felt.presentation.seat import SeatController
from felt.protocol.replies import Listing
from felt_terminal.arrival import Ask, OwnTableWish, Query, SeatRequest, Venue
from felt_terminal.commentary import first_meeting
from felt_terminal.device_link import DeviceLink
from felt_terminal.fullscreen.controls import Controls, Keys
from felt_terminal.fullscreen.device_link import DeviceLinkScreen
from felt_terminal.fullscreen.lobby import LobbyScreen, Purpose
from felt_terminal.fullscreen.own_table import OwnTableScreen
from felt_terminal.fullscreen.program import Program
from felt_terminal.fullscreen.standings import StandingsScreen
from felt_terminal.fullscreen.styles import BAD, key_caps, words
from felt_terminal.fullscreen.table import Sequel, TableScreen
from felt_terminal.invited_bots import InvitedBots
from felt_terminal.sitting import STILL_SEATED, Sitting
from felt_terminal.standings_watch import StandingsWatch


class QueryScreen(Screen[str]):
    DEFAULT_CSS = """
    QueryScreen { align: center middle; }
    QueryScreen > * { width: 60; max-width: 100%; }
    QueryScreen Static { padding: 0 1; }
    QueryScreen Input { width: 60; }
    QueryScreen Input:focus { border: tall #ffd75f; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "app.quit")]

    def __init__(self, query: Query) -> None:
        super().__init__()
        self._query = query

    def compose(self) -> ComposeResult:
        yield Static(words(self._query.question, "bold"))
        yield Input(self._query.default or "")
        yield Static(id="fault")
        yield Static(key_caps([("enter", "Continue"), ("escape", "Quit")]))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            answer = self._query.clean(event.value)
        except ValueError as error:
            self.query_one("#fault", Static).update(words(f"Not that one: {error}.", BAD))
            return
        if self.is_active:
            self.dismiss(answer)


class Navigation:
    def __init__(self, venue: Venue, keyring: Keyring, request: SeatRequest) -> None:
        self._venue, self._keyring, self._request = venue, keyring, request
        self._last_table: str | None = None
        self._notice = ""  # why the last choice came to nothing

    async def play(self, program: Program) -> None:
        request, self._venue.say = self._request, program.say
        chosen = request.rules or request.table or request.demo or request.own
        try:
            # One who comes by a link may be in the middle of a hand.
            if chosen or request.key:
                await self._sit(program, replace(request, resume=not chosen))
        except RefusedError as refusal:
            if chosen or refusal.code != Code.NOT_SEATED:
                raise
        if not request.rounds:
            request.demo, request.own = False, None
            await self._browse(program)

    async def _browse(self, program: Program) -> None:
        room = await self._venue.find()
        while True:
            rules, tables = await all_rules(room), await all_tables(room)
            link, standings = self._link_opener(program), partial(self._show_standings, program, room)
            purpose, listing = await program.ask(
                LobbyScreen(room, rules, tables, self._last_table, self._notice, link, standings)
            )
            self._last_table, self._notice = listing.table, ""
            try:
                if purpose != "own":
                    await self._go(program, purpose, listing)
                elif listing.rules in rules:
                    await self._open_table(program, listing.rules, rules[listing.rules])
            except UntrustedRoomError:
                raise  # to the normal screen, where its fingerprints can be read and copied
            except FeltError as error:
                self._notice = str(error)

    def _show_standings(self, program: Program, room: FoundRoom, names: Sequence[str]) -> None:
        venue, me = self._venue, self._request.name or self._keyring.usual_name()
        fetch = partial(standings_at, room, code=venue.code, host=venue.host, encrypt=venue.encrypt)
        program.push_screen(StandingsScreen([partial(fetch, name) for name in names], me))

    async def _go(self, program: Program, purpose: Purpose, listing: Listing) -> None:
        program.say(f"Going to {f'a new {listing.rules} table' if purpose == 'new' else listing.table}…")
        if purpose == "watch":
            await watch_table(program, self._venue, listing.table, has_lobby=True, mute=self._request.mute)
        elif purpose == "new":
            await self._sit(program, replace(self._request, rules=listing.rules, table=None, new_table=True))
        else:
            await self._sit(program, replace(self._request, rules=None, table=listing.table))

    async def _open_table(self, program: Program, name: str, rules: Rules) -> None:
        """A refusal leads back to the form, as it was filled in."""
        wish, refusal = None, ""
        while isinstance(
            answer := await program.ask(OwnTableScreen(name, rules, wish, refusal)), OwnTableWish
        ):
            program.say("Opening your table…")
            try:
                await self._sit(program, replace(self._request, rules=name, table=None, own=answer))
                break
            except RefusedError as error:
                if error.code == Code.REPLACED:
                    raise
                wish, refusal = answer, str(error)

    async def _sit(self, program: Program, request: SeatRequest) -> None:
        async with InvitedBots(self._keyring, request.pace) as bots:
            sitting, sequel = await self._stay(program, request, bots)
            while sequel == "again":
                sitting, sequel = await self._enter_again(program, sitting, bots)
            if sequel == "watch" and (tournament := sitting.player.tournament):
                await watch_table(program, self._venue, tournament, has_lobby=True, mute=request.mute)

    async def _enter_again(
        self, program: Program, earlier: Sitting, bots: InvitedBots
    ) -> tuple[Sitting, Sequel | None]:
        """If it is too late, that is told in the lobby."""
        program.say("Entering again…")
        try:
            return await self._stay(program, earlier.entering_again(), bots)
        except RefusedError as refusal:
            self._notice = str(refusal)
            return earlier, "lobby"

    async def _stay(
        self, program: Program, request: SeatRequest, bots: InvitedBots
    ) -> tuple[Sitting, Sequel | None]:
        async with self._venue.sit(request, self._keyring, _ask_in(program)) as player:
            self._request.name, self._last_table = player.name, player.tournament or player.table
            self._request.key = self._request.use_key = None  # the room's key is now settled
            sitting = Sitting(player, self._request, self._keyring, bots)
            controls, links = Controls(sitting), self._link_keys(program, player)
            controls.commands.note = first_meeting(player)
            table = TableScreen(
                player, sitting.seat, controls, links, sitting.standings, has_lobby=not request.rounds
            )
            try:
                if request.own:
                    controls.commands.note = await self._own_table_news(player)
                async with sitting.standings.kept_fresh():
                    await _follow(program, table)
            finally:
                controls.commands.stop()
                program.farewell.clear()
                await sitting.leave(program.farewell.append)
        return sitting, table.sequel

    async def _own_table_news(self, player: Player) -> str:
        if player.resumed:
            return STILL_SEATED
        return f"Friends join by {(await DeviceLink.to_table(player.table, self._venue)).link}"

    def _link_keys(self, program: Program, player: Player) -> Keys:
        def share() -> None:
            table = player.tournament or player.table
            program.push_screen(DeviceLinkScreen(lambda: DeviceLink.to_table(table, self._venue)))

        show_link = self._link_opener(program)
        return {"v": ("Share", share)} | ({"e": ("Other device", show_link)} if show_link else Keys())

    def _link_opener(self, program: Program) -> Callable[[], object] | None:
        """What shows the link to another device, for one who has a name."""
        if (name := self._request.name or self._keyring.usual_name()) is None:
            return None
        return lambda: program.push_screen(
            DeviceLinkScreen(lambda: DeviceLink.of(self._request.keys(name, self._keyring), self._venue))
        )


async def watch_table(
    program: Program, venue: Venue, table: str, *, has_lobby: bool = False, mute: bool = False
) -> None:
    async with venue.watch(table, _ask_in(program)) as player:
        seat = SeatController(player)
        seat.muting.everyone = mute
        async with (standings := StandingsWatch(player)).kept_fresh():
            await _follow(program, TableScreen(player, seat, None, {}, standings, has_lobby=has_lobby))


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
