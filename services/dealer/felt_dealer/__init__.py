"""Private: the dealer, which owns tables and turns commands into events. It knows no account or socket."""

from functools import partial
from random import Random

from felt.limits import FEED_KEPT_EVENTS, MAX_TABLES
from felt.streams import keys
from felt.streams.messages import read_command, read_credit
from felt.streams.service import Role, Source
from felt.streams.trimming import Trimmer
from felt.table.menu import Menu
from felt_dealer.floor import Floor
from felt_dealer.recovery import restore


def dealer_role(menu: Menu, chance: Random, shard: int = 0, max_tables: int = MAX_TABLES) -> Role:
    desk = keys.shard(shard)
    sources = Source(desk.credits, read_credit, relay=True), Source(desk.commands, read_command, relay=False)
    return Role(
        desk=desk,
        sources=lambda shards: sources,
        restore=partial(restore, partial(Floor, menu, chance, shard, max_tables)),
        trimmer=partial(Trimmer, reader=keys.BANK, keep=FEED_KEPT_EVENTS),
    )
