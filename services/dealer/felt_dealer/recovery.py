"""Rebuilding the dealer from each table's last round and its vault."""

from collections.abc import AsyncIterator, Callable, Mapping
from random import Random

import structlog

from felt.cards.shoe import ShuffledShoe
from felt.errors import BadInputError
from felt.streams import keys
from felt.streams.service import Moment
from felt.streams.store import Batch, Store, StoreDamagedError, read_log
from felt.streams.table_logs import TableLog, read_listings
from felt.table.menu import Menu, table_order
from felt.table.table import Table
from felt_dealer.dealer import Dealer
from felt_dealer.floor import Floor
from felt_dealer.output import Output, VaultEntry, Visit


async def restore(
    menu: Menu, chance: Random, store: Store, heads: Mapping[str, int], now: Callable[[], Moment]
) -> Dealer:
    tables = [table async for table in _stored_tables(store, heads, chance)]
    floor = Floor(menu, chance)
    visits = await store.mapping(keys.VISITS)
    floor.visits = {int(sitting): Visit.model_validate_json(visit) for sitting, visit in visits.items()}
    start = now()  # after all the reading, so that it costs no player any of their time
    for table, shoe in tables:
        name, game = table.state.rules_name, table.state.rules.game
        if name in menu.rules and menu.rules[name].game != game:
            raise BadInputError(f"In this room '{name}' has been {game}; rename the new rules.")
        floor.add(table, shoe, start)
    for reason in set(menu.off.values()):
        structlog.get_logger().info("a game is off", reason=reason)
    floor.publish_menu(start)
    return Dealer(floor)


async def reshuffle_undealt(store: Store, batch: Batch, chance: Random) -> None:
    """After a loss of data, players may have seen the cards that the vault says are still to come."""
    output = Output()
    async for table, shoe in _stored_tables(store, batch.heads, chance):
        state = table.state
        dealt, rest = shoe.order[: state.shoe_position], shoe.order[state.shoe_position :]
        output.vaults[state.name] = VaultEntry(
            shoe=state.shoe, order=dealt + state.rules.shuffler().shuffled(rest, chance)
        )
    output.write(batch)


async def _stored_tables(
    store: Store, heads: Mapping[str, int], chance: Random
) -> AsyncIterator[tuple[Table, ShuffledShoe]]:
    listings = await read_listings(store)
    for name in sorted(listings, key=table_order):
        head = heads.get(keys.vault(name), 1)
        (entry,) = [entry async for _, entry in read_log(store, keys.vault(name), head, head)]
        secret = VaultEntry.model_validate_json(entry.data)
        shoe = ShuffledShoe(chance, secret.order)
        log = TableLog(store, listings[name], heads.get(keys.table_log(name), 0))
        table = Table.restore(await log.last_round(), shoe)
        if (secret.shoe, len(secret.order)) != (table.state.shoe, table.state.shoe_size):
            raise StoreDamagedError(f"The vault of {name} does not hold the shoe that its log is dealt from.")
        yield table, shoe
