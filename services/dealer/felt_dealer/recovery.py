"""Rebuilding the dealer from each table's last round and its vault."""

import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager
from random import Random

import structlog

from felt.base.errors import BadInputError, shown
from felt.base.records import reader
from felt.cards.provable import ProvableShoe
from felt.engine.menu import table_order
from felt.engine.registry import installed_games, load_failures
from felt.engine.table import Table
from felt.engine.tournament.sheet import Sheet, read_sheet
from felt.engine.tournament.standings import read_standings
from felt.messages import keys
from felt.messages.batch import Batch, Moment, StoreDamagedError
from felt.protocol.replies import Listing
from felt.storage.lost_keys import missing
from felt.storage.store import Store, read_fields, read_log
from felt.storage.table_logs import TableLog, read_listings
from felt_dealer.dealer import Dealer
from felt_dealer.floor import Floor
from felt_dealer.freezeouts import Freezeouts
from felt_dealer.output import Output, Visit
from felt_dealer.vault import restore_table, secret_of, shuffle_undealt

_read_visit = reader(Visit)


async def restore(
    new_floor: Callable[[], Floor], store: Store, heads: Mapping[str, int], now: Callable[[], Moment]
) -> Dealer:
    floor = new_floor()
    menu, sheets = floor.menu, await _sheets(store, floor.shard)
    listings, ended = await _listings(store, floor.shard, heads, sheets)
    floor.opened.update(each.rules for each in ended if each.table == each.tournament and not each.opener)
    for listing in listings:
        if listing.rules in menu.rules and menu.rules[listing.rules].game != listing.game:
            raise BadInputError(
                f"In this room '{listing.rules}' has been {listing.game}; rename the new rules."
            )
        # Until its game is back. A player's own table is not closed, since that would be for ever.
        if listing.game not in installed_games() and not (listing.closed or listing.opener):
            floor.output.listings[listing.table] = listing.model_copy(update={"closed": True})
    tables = [table async for table in _stored_tables(store, listings, heads, floor.chance)]
    visits = await read_fields(store, floor.shard.visits, _read_visit)
    with _taking_up(floor.shard.visits):
        floor.visits = {int(sitting): visit for sitting, visit in visits.items()}
    floor.paused = "paused" in await store.mapping(floor.shard.lobby)
    standings = await read_fields(store, floor.shard.tournaments, read_standings)
    floor.freezeouts = Freezeouts(each for name, each in standings.items() if name not in sheets)
    start = now()  # after all the reading, so that it costs no player any of their time
    for table, shoe, listing in tables:
        with _taking_up(listing.table):
            floor.add(table, shoe, start, listing)
    with _taking_up(floor.shard.directors):
        floor.tournaments.take_up(sheets.values(), start)
    for reason in load_failures().values():
        structlog.get_logger().warning("the room runs without a game", reason=reason)
    for reason in set(menu.off.values()):
        structlog.get_logger().info("a game is off", reason=reason)
    floor.publish_menu(start)
    return Dealer(floor, start)


async def reshuffle_undealt(store: Store, batch: Batch, chance: Random) -> None:
    """After a loss of data, players may have seen the cards that the vault says are still to come."""
    output = Output()
    assert isinstance(batch.writer, keys.Shard)
    listings, _ = await _listings(store, batch.writer, batch.heads, await _sheets(store, batch.writer))
    async for table, shoe, _ in _stored_tables(store, listings, batch.heads, chance):
        state = table.state
        with _taking_up(state.name):
            events = shuffle_undealt(table, shoe, time.time_ns() // 1_000_000)
        if events:
            output.events[state.name, state.rules.game] = events
            output.vaults[state.name] = secret_of(state, shoe)
    output.write(batch)


async def _sheets(store: Store, shard: keys.Shard) -> dict[str, Sheet]:
    """Of the tournaments that have not finished, oldest first."""
    stored = await read_fields(store, shard.directors, read_sheet)
    return {name: stored[name] for name in sorted(stored, key=table_order)}


async def _listings(
    store: Store, shard: keys.Shard, heads: Mapping[str, int], sheets: Mapping[str, Sheet]
) -> tuple[list[Listing], list[Listing]]:
    """Those of the tables that may be used again, and of those of which only the log is kept."""
    listings = await read_listings(store, [shard])
    if {key for key in heads if keys.is_table_log(key)} - set(map(keys.table_log, listings)):
        raise missing(shard.tables)
    in_use, ended = list[Listing](), list[Listing]()
    for name in sorted(listings, key=table_order):
        listing = listings[name]
        if listing.tournament and not (listing.closed or listing.tournament in sheets):
            raise missing(shard.directors)
        has_ended = (
            listing.tournament not in sheets if listing.tournament else listing.opener and listing.closed
        )
        (ended if has_ended else in_use).append(listing)
    return in_use, ended


async def _stored_tables(
    store: Store, listings: list[Listing], heads: Mapping[str, int], chance: Random
) -> AsyncIterator[tuple[Table, ProvableShoe, Listing]]:
    for listing in listings:
        if listing.game in installed_games():
            vault = keys.vault(listing.table)
            head = heads.get(vault, 0)
            kept = [entry.data async for _, entry in read_log(store, vault, max(head, 1), head)]
            log = TableLog(store, listing, heads.get(keys.table_log(listing.table), 0))
            last_round = await log.last_round()
            with _taking_up(listing.table):
                table, shoe = restore_table(last_round, next(iter(kept), None), chance)
                if table.state.name != listing.table:
                    raise ValueError(f"its log is of {table.state.name}")
            yield table, shoe, listing


@contextmanager
def _taking_up(what: str) -> Iterator[None]:
    """What is stored may be well formed and still make no sense, as a bet by a seat that is empty."""
    try:
        yield
    except (ValueError, LookupError, ArithmeticError, AssertionError) as error:
        raise StoreDamagedError(
            f"The dealer cannot take up {shown(what)} as it is stored ({shown(repr(error), 200)}); "
            "run 'felt audit', and restore the room from a backup."
        ) from error
