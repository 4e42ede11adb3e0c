"""The host's orders to start a tournament and to call one off.

A dealer ignores an order that cannot be obeyed. So the standings are read first, to say why it could not,
and afterwards, to say what it came to.
"""

import asyncio
import secrets
from collections.abc import Callable
from shlex import quote

from felt.base.errors import BadInputError, FeltError
from felt.engine.tournament.events import Division
from felt.engine.tournament.names import first_table
from felt.engine.tournament.standings import Stage, Standings
from felt.messages import keys
from felt.messages.kinds import HostOrder, Power
from felt.presentation.standings import DIVISIONS
from felt.storage.host_orders import send_order
from felt.storage.redis.store import RedisStore
from felt.storage.tournaments import read_tournaments
from felt_cli.tournament_names import tournament_named

_PATIENCE_SECONDS = 10
_LOOK_SECONDS = 0.1


async def start(store: RedisStore, name: str | None) -> str:
    before = await _choose(store, name, "waiting to start", lambda each: not each.began)
    if before.began:
        raise FeltError(f"{before.name} has begun already.")
    if before.entrants < 2:
        raise FeltError(f"Only one player has entered {before.name}, and it takes two.")
    after = await _order(store, before, Power.START, None, lambda now: bool(now.began))
    if after is None:
        raise FeltError(f"Everyone left {before.name} before it could start.")
    return f"{after.name} has begun, with {after.entrants} players and a pool of {after.pool:,}."


async def call_off(store: RedisStore, name: str | None, division: Division | None) -> str:
    before = await _choose(store, name, "under way", lambda each: True)
    if before.called_off:
        raise FeltError(f"{before.name} has been called off already, and ends with the hands in play.")
    if before.began and division is None:
        ways = "; ".join(f"with --divide {way}, {words}" for way, words in DIVISIONS.items())
        raise BadInputError(f"{before.name} has begun, so say what becomes of its pool: {ways}.")
    if division is Division.REFUND and any(place.prize for place in before.places):
        raise FeltError(f"{before.name} has paid a prize, so it cannot refund; divide it by chips or equal.")
    division = division if division and before.began else Division.REFUND
    after = await _order(store, before, Power.CALL_OFF, division, lambda now: bool(now.called_off))
    if after is None:
        return f"{before.name} is called off, and {DIVISIONS[Division.REFUND]}."
    return (
        f"{after.name} is called off: once the hands in play are over, {DIVISIONS[division]}. "
        f"See who got what with: felt tournaments {quote(after.name)}"
    )


async def _choose(
    store: RedisStore, name: str | None, what: str, fits: Callable[[Standings], bool]
) -> Standings:
    """Without a name, the only one that `fits`."""
    found = await read_tournaments(store)
    if name is None:
        live = [each for each in found.values() if each.state is not Stage.FINISHED]
        fitting = [each.name for each in live if fits(each) and not _is_freezeout(each)]
        if not fitting:
            raise FeltError(f"No tournament is {what}; 'felt tournaments' lists them.")
        if len(fitting) > 1:
            raise BadInputError(f"Several tournaments are {what}; name one of {', '.join(fitting)}.")
        (name,) = fitting
    chosen = tournament_named(name, found)
    if _is_freezeout(chosen):
        raise FeltError(f"{chosen.name} is a freezeout, which the host can only pause, or kick from.")
    if chosen.state is Stage.FINISHED:
        raise FeltError(f"{chosen.name} is over.")
    return chosen


def _is_freezeout(standings: Standings) -> bool:
    return standings.name != first_table(standings.name)


async def _order(
    store: RedisStore,
    before: Standings,
    power: Power,
    division: Division | None,
    is_done: Callable[[Standings], bool],
) -> Standings | None:
    """The standings once it is obeyed. None if they are gone, as when all leave before the start."""
    name, shard = before.name, keys.shard_of(before.name)
    if not await store.is_at_work(shard):
        raise FeltError("The room is not running, or its dealer is down; start it, and try again.")
    await send_order(store, HostOrder(xid=secrets.token_hex(8), power=power, table=name, division=division))
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while (now := (await read_tournaments(store, [shard])).get(name)) and not is_done(now):
                if now.state is Stage.FINISHED:
                    raise FeltError(f"{name} ended before the order reached it.")
                await asyncio.sleep(_LOOK_SECONDS)
    except TimeoutError:
        why = (
            "fewer have entered than its min_players" if power is Power.START else "it has just paid a prize"
        )
        raise FeltError(
            f"The dealer has not obeyed: it is behind, or {why}. Look at: felt tournaments {quote(name)}"
        ) from None
    return now
