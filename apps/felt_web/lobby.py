"""The lobby: what is being played, what can be, and the visitor's chips."""

import asyncio
from contextlib import suppress
from math import inf
from typing import Any

from felt.base.errors import Code, RefusedError
from felt.client import FeltError
from felt.client.standings_reader import tournaments_at
from felt.engine.interface.rules import Rules
from felt.engine.tournament.standings import Stage
from felt.presentation.displays import display_of, in_lobby_order, in_words
from felt.presentation.standings import blinds_words
from felt.presentation.table_form import form_for
from felt.protocol.own_tables import is_tournament
from felt.protocol.replies import Listing
from felt.protocol.standings import TournamentListing
from felt.protocol.statements import Statement
from felt_web.accounts import Account, bank_of
from felt_web.game_words import game_in_words, rule_set_title
from felt_web.room_client import RoomClient
from felt_web.visitor import Message, Visitor

_TABLES_SHOWN = 60
_FINISHED_SHOWN = 6
_TOURNAMENTS_SECONDS = 2
_BALANCE_SECONDS = 5
_OF_THE_NAME = (Code.BAD_KEY, Code.BANNED)


class Lobby:
    def __init__(self, room: RoomClient) -> None:
        self._room = room
        self._tournaments: list[TournamentListing] = []
        self._asked_at = -inf

    async def attend(self, visitor: Visitor, first: Message) -> None:
        room, account, own = self._room, Account(visitor, first, self._room), dict[str, object]()

        def redraw() -> None:
            visitor.show(lambda: self._state() | own)

        async def poll_room() -> None:
            while True:
                await room.refresh()
                await room.check_code(first.code)
                room.edges.work_out(room.rules.values())
                redraw()
                await asyncio.sleep(1)

        async def poll_tournaments() -> None:
            while True:
                await self._refresh_tournaments()
                redraw()
                await asyncio.sleep(_TOURNAMENTS_SECONDS)

        async def poll_bank() -> None:
            while "refusal" not in own:
                try:
                    room.limits.count_join(visitor.address)
                    async with bank_of(room, first.code).open() as bank:
                        while True:
                            own["me"] = _shown(await account.statement(bank))
                            redraw()
                            await asyncio.sleep(_BALANCE_SECONDS)
                except FeltError as error:  # the lobby is of use without the bank
                    if isinstance(error, RefusedError) and error.code in _OF_THE_NAME:
                        own.update(me=None, refusal=error.message)
                        redraw()
                await asyncio.sleep(_BALANCE_SECONDS)

        async with asyncio.TaskGroup() as group:
            for job in (poll_room, poll_tournaments, *([poll_bank] if first.name else [])):
                group.create_task(job())
            while True:
                await visitor.receive()

    async def _refresh_tournaments(self) -> None:
        """Once for all who are looking."""
        now = asyncio.get_running_loop().time()
        if self._room.found and now > self._asked_at + _TOURNAMENTS_SECONDS / 2:
            self._asked_at = now
            with suppress(FeltError):  # as from a room that is too old to have any
                self._tournaments = await tournaments_at(self._room.found)

    def _state(self) -> dict[str, object]:
        room = self._room
        finished = [each for each in self._tournaments if each.state is Stage.FINISHED]
        running = [each for each in self._tournaments if each.state is not Stage.FINISHED and each.entrants]
        names = {listing.tournament for listing in room.tables}
        return {
            "show": "lobby",
            "tournaments": [_tournament(each) for each in running if each.name in names],
            "tables": [_table(listing) for listing in _live_tables(room.tables)],
            "finished": [_tournament(each) for each in finished[:_FINISHED_SHOWN]],
            "games": _games(room),
            "trouble": room.trouble,
        }


def _shown(statement: Statement) -> dict[str, object]:
    seat = next((stay.table for stay in statement.stays[:1] if stay.left is None), None)
    return {
        "name": statement.name,
        "chips": statement.chips + statement.at_table,
        "won": statement.won,
        "seat": seat,
    }


def _live_tables(listings: list[Listing]) -> list[Listing]:
    """Those where people play come before those of bots alone. The room lists no private one."""
    live = [each for each in listings if (each.free < each.seats or each.opener) and not each.tournament]
    return sorted(live, key=lambda each: (each.free + each.bots == each.seats, not each.opener))[
        :_TABLES_SHOWN
    ]


def _table(listing: Listing) -> dict[str, object]:
    bets = f"bets {listing.min_bet:,} to {listing.max_bet:,}" if listing.max_bet else "no stakes"
    return {
        **listing.model_dump(include={"table", "seats", "free"}),
        "bots": listing.bots,
        "paused": listing.paused,
        "opener": listing.opener,
        "game": display_of(listing.game).title,
        "kind": rule_set_title(listing.rules),
        "stakes": (listing.stakes or bets).partition(", ")[0].capitalize(),
    }


def _tournament(listing: TournamentListing) -> dict[str, object]:
    if listing.state is Stage.FINISHED:
        progress = "Called off" if listing.called_off else f"{listing.entrants} players"
    elif listing.state is Stage.GATHERING:
        progress = f"{listing.entrants} of {listing.starts_with} have entered"
    else:
        blinds = f" · {blinds_words(listing.blinds)}" if listing.blinds else ""
        progress = f"{listing.players_left} of {listing.entrants} left{blinds}"
    return {
        "name": listing.name,
        "opener": listing.opener,
        "game": display_of(listing.game).title,
        "progress": progress,
        "began": listing.began,
        "entry": listing.entry if listing.entry_open else None,
        "pool": listing.pool,
    }


def _games(room: RoomClient) -> list[dict[str, Any]]:
    games: dict[str, dict[str, Any]] = {}
    for name in in_lobby_order(room.rules, room.found.default_rules if room.found else None):
        game = (rules := room.rules[name]).game
        about = game_in_words(game) or in_words(rules)
        usual = {"game": game, "title": display_of(game).title, "about": about, "offers": []}
        games.setdefault(game, usual)["offers"].append(_offer(name, rules, room))
    return list(games.values())


def _offer(name: str, rules: Rules, room: RoomClient) -> dict[str, object]:
    return {
        "rules": name,
        "title": rule_set_title(name),
        "stakes": rules.stakes().capitalize(),
        "about": in_words(rules),
        "edge": room.edges.words(rules),
        "needs_company": rules.min_players > 1,
        "is_tournament": is_tournament(rules),
        "form": form_for(rules),
    }
