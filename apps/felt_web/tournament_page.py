"""A tournament's own page, while it runs and ever after."""

import asyncio

from felt.base.names import fold_name
from felt.client import FeltError, RefusedError
from felt.client.session import OUT_OF_REACH
from felt.client.standings_reader import StandingsReader
from felt.engine.tournament.names import first_table
from felt.engine.tournament.standings import Stage, Standings
from felt.presentation import standings as words
from felt_web.accounts import found_room
from felt_web.game_words import full_title
from felt_web.room_client import RoomClient
from felt_web.visitor import Message, Visitor

_POLL_SECONDS = 1.5
_PATIENCE_SECONDS = 4


async def tournament_page(visitor: Visitor, first: Message, room: RoomClient) -> None:
    state: dict[str, object] = {}

    async def poll() -> None:
        async with StandingsReader(found_room(room), room.host, first.code, room.encrypt).open() as reader:
            while state.get("stage") is not Stage.FINISHED:
                try:
                    state.update(_state(await reader.read(first.table or "", _PATIENCE_SECONDS), first.name))
                except FeltError as error:
                    if isinstance(error, RefusedError) or not state:
                        raise
                    state.update(trouble=OUT_OF_REACH, ticking=False)
                visitor.show(lambda: state)
                await asyncio.sleep(_POLL_SECONDS)

    room.limits.count_join(visitor.address)  # or private ones could be guessed at without limit
    async with asyncio.TaskGroup() as group:
        group.create_task(poll())
        while True:
            await visitor.receive()


def _state(standings: Standings, name: str) -> dict[str, object]:
    is_over, is_freezeout = standings.state is Stage.FINISHED, first_table(standings.name) != standings.name
    blinds, following = standings.blinds, standings.next_blinds
    place = next((each for each in standings.places if fold_name(each.name) == fold_name(name)), None)
    stack = next((each for each in standings.stacks if fold_name(each.name) == fold_name(name)), None)
    chips = sum(each.chips for each in standings.stacks)
    return {
        "show": "tournament",
        "name": standings.name,
        "title": full_title(standings.game, standings.rules),
        "opener": standings.opener,
        "stage": standings.state,
        "called_off": standings.called_off and words.DIVISIONS[standings.called_off],
        "winners": words.winners(standings),
        "began": standings.began,
        "level": standings.level,
        "blinds": blinds and words.blinds_words(blinds),
        "next_blinds": following and words.blinds_words(following),
        "break_next": standings.break_next,
        "seconds_left": standings.seconds_left,
        "ticking": standings.state in (Stage.RUNNING, Stage.BREAK),
        "hands_left": standings.hands_left,
        "hand_for_hand": standings.hand_for_hand,
        "entrants": standings.entrants,
        "starts_with": standings.starts_with,
        "players_left": standings.players_left,
        "average": chips // standings.players_left if chips else None,
        "entry": standings.entry,
        "pool": standings.pool,
        "prizes": [] if standings.called_off else _prizes(standings),
        "rows": words.rows(standings),
        "me": (own := stack or place) and own.name,
        "my_table": stack and not is_over and stack.table,
        "may_enter": standings.entry_open and not stack and (place is None or place.may_reenter),
        "tables": [] if is_over else [(words.table_number(table), table) for table in standings.tables],
        "last_hand": is_over and bool(standings.began) and not is_freezeout,
        "trouble": None,
    }


def _prizes(standings: Standings) -> list[tuple[str, int]]:
    return [(words.ordinal(place), prize) for place, prize in enumerate(standings.prizes, 1)]
