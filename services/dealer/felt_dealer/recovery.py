"""Rebuilding the dealer from each table's last round and its vault."""

from collections.abc import Callable, Mapping
from random import Random

from felt.cards.shoe import ShuffledShoe
from felt.errors import BadInputError
from felt.streams import keys
from felt.streams.service import Moment
from felt.streams.store import Store, StoreDamagedError, read_log
from felt.streams.table_logs import TableLog, read_listings
from felt.table.menu import Menu, table_order
from felt.table.table import Table
from felt_dealer.dealer import Dealer
from felt_dealer.floor import Floor
from felt_dealer.output import VaultEntry, Visit


async def restore(
    menu: Menu, chance: Random, store: Store, heads: Mapping[str, int], now: Callable[[], Moment]
) -> Dealer:
    listings, tables = await read_listings(store), []
    for name in sorted(listings, key=table_order):
        listing = listings[name]
        if listing.rules in menu.rules and menu.rules[listing.rules].game != listing.game:
            raise BadInputError(
                f"In this room '{listing.rules}' has been {listing.game}; rename the new rules."
            )
        head = heads.get(keys.vault(name), 1)
        (entry,) = [entry async for _, entry in read_log(store, keys.vault(name), head, head)]
        secret = VaultEntry.model_validate_json(entry.data)
        shoe = ShuffledShoe(chance, secret.order)
        table = Table.restore(
            await TableLog(store, listing, heads.get(keys.table_log(name), 0)).last_round(), shoe
        )
        if (secret.shoe, len(secret.order)) != (table.state.shoe, table.state.shoe_size):
            raise StoreDamagedError(f"The vault of {name} does not hold the shoe that its log is dealt from.")
        tables.append((table, shoe))
    floor = Floor(menu, chance)
    visits = await store.mapping(keys.VISITS)
    floor.visits = {int(sitting): Visit.model_validate_json(visit) for sitting, visit in visits.items()}
    start = now()  # after all the reading, so that it costs no player any of their time
    for table, shoe in tables:
        floor.add(table, shoe, start)
    floor.publish_menu(start)
    return Dealer(floor)
