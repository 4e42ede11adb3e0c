"""Reading the standings that the dealers keep, of tournaments and of freezeouts."""

from collections.abc import Sequence

from felt.engine.menu import table_order
from felt.engine.tournament.names import first_table
from felt.engine.tournament.standings import Standings, read_standings
from felt.messages import keys
from felt.storage.store import Store, read_fields, read_shards


async def read_tournaments(
    store: Store, shards: Sequence[keys.Shard] | None = None, *, finished: bool = True
) -> dict[str, Standings]:
    """By name, of these shards or of all, in the order in which they began. Those yet to begin come last."""
    found: dict[str, Standings] = {}
    for shard in shards or await read_shards(store):
        # In this order, one that ends between the two reads is in both, and never in neither.
        for key in (shard.tournaments, shard.finished) if finished else (shard.tournaments,):
            found |= await read_fields(store, key, read_standings)
    in_order = sorted(found.values(), key=lambda s: (s.began or s.at, table_order(first_table(s.name))))
    return {each.name: each for each in sorted(in_order, key=_is_to_come)}


def _is_to_come(standings: Standings) -> bool:
    return not (standings.began or standings.called_off)
