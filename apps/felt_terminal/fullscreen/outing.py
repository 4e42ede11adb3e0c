"""The way through the screens: lobby, name, table, and the lobby again."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from felt.client import FeltError, Player, find_rooms, join, watch
from felt.client.discovery import all_rules, all_tables
from felt.client.keyring import Keyring
from felt.scene import Painter
from felt_terminal.fullscreen.acts import Acts
from felt_terminal.fullscreen.controls import Controls
from felt_terminal.fullscreen.lobby import Choice, LobbyScreen
from felt_terminal.fullscreen.naming import NameScreen
from felt_terminal.fullscreen.program import Program
from felt_terminal.fullscreen.table import TableScreen
from felt_terminal.guests import Guests
from felt_terminal.seat import Manner
from felt_terminal.visits import FIND_SECONDS, take_leave, under_a_name


@dataclass
class Wishes:
    """What the command line asked for."""

    name: str | None = None
    rules: str | None = None
    table: str | None = None
    buy_in: int | None = None
    players: int | None = None
    demo: bool = False
    rounds: int | None = None


class Outing:
    def __init__(self, host: str | None, port: int, keyring: Keyring, manner: Manner, wishes: Wishes) -> None:
        self._host, self._port, self._keyring, self._manner, self._wishes = (
            host,
            port,
            keyring,
            manner,
            wishes,
        )
        self._last_table: str | None = None

    async def play(self, program: Program) -> None:
        wishes = self._wishes
        if wishes.rules or wishes.table or wishes.demo:
            await self._sit(program, wishes.rules, wishes.table)
            if wishes.rounds:
                return
            wishes.demo = False
        await self._browse(program)

    async def _browse(self, program: Program) -> None:
        room, *_ = await find_rooms(host=self._host, port=self._port, timeout=FIND_SECONDS)
        self._host, self._port, notice = room.host, room.port, ""
        while True:
            lobby = LobbyScreen(room, await all_rules(room), await all_tables(room), self._last_table, notice)
            choice = await program.ask(lobby)
            self._last_table, notice = choice.listing.table, ""
            try:
                await self._go(program, choice)
            except FeltError as error:
                notice = str(error)

    async def _go(self, program: Program, choice: Choice) -> None:
        listing = choice.listing
        program.say(
            f"Going to {f'a new {listing.rules} table' if choice.purpose == 'new' else listing.table}…"
        )
        if choice.purpose == "watch":
            visit = watch(listing.table, host=self._host, port=self._port, timeout=FIND_SECONDS)
            await look_on(program, visit, has_lobby=True)
        elif choice.purpose == "new":
            await self._sit(program, listing.rules, None, new_table=True)
        else:
            await self._sit(program, None, listing.table)

    async def _sit(
        self, program: Program, rules: str | None, table: str | None, *, new_table: bool = False
    ) -> None:
        await under_a_name(
            lambda name, key: join(
                name,
                key=key,
                rules=rules,
                table=table,
                buy_in=self._wishes.buy_in,
                players=self._wishes.players,
                new_table=new_table,
                host=self._host,
                port=self._port,
                timeout=FIND_SECONDS,
            ),
            lambda player: self._stay(program, player),
            self._wishes.name,
            self._keyring,
            lambda question, default: program.ask(NameScreen(question, default)),
        )

    async def _stay(self, program: Program, player: Player) -> None:
        wishes, manner = self._wishes, self._manner
        wishes.name, self._last_table, (self._host, self._port) = player.name, player.table, player._room
        painter = Painter(player.rules.game, player.rules.seats)
        acts = Acts(player, manner.pace, demo=wishes.demo, rounds=wishes.rounds)
        guests = Guests(player, self._keyring, manner.pace, acts.tell)
        controls = Controls(player, painter.scene, acts, guests, confirm_folds=manner.confirm_folds)
        try:
            await _follow(program, TableScreen(player, painter, controls, has_lobby=not wishes.rounds))
        finally:
            acts.stop()
            try:
                await guests.see_off()  # first, or the host's going would deal them into one more round
            finally:
                program.farewell = await take_leave(
                    player, acts.last_result.round if acts.last_result else None
                )


async def look_on(
    program: Program, visit: AbstractAsyncContextManager[Player], *, has_lobby: bool = False
) -> None:
    async with visit as player:
        painter = Painter(player.rules.game, player.rules.seats)
        await _follow(program, TableScreen(player, painter, None, has_lobby=has_lobby))


async def _follow(program: Program, table: TableScreen) -> None:
    await program.push_screen(table)
    try:
        await table.follow()
    finally:
        if program.is_running and table.is_active:
            program.say("Leaving the table…")
            program.pop_screen()
