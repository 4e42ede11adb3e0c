"""Private: the dealer, which owns tables and turns commands into events. It knows no account or socket."""

from functools import partial
from random import Random

from felt.base.limits import FEED_KEPT_EVENTS, MAX_TABLES
from felt.engine.menu import Menu
from felt.messages import keys
from felt.messages.kinds import read_commands, read_credit
from felt.storage.service import Role, Source
from felt.storage.trimmer import Trimmer
from felt_dealer.floor import Floor
from felt_dealer.recovery import restore


def dealer_role(menu: Menu, chance: Random, shard: int = 0, max_tables: int = MAX_TABLES) -> Role:
    writer = keys.shard(shard)
    sources = (
        Source(writer.credits, read_credit, relay=True),
        Source(writer.commands, read_commands, relay=False),
    )
    return Role(
        writer=writer,
        sources=lambda shards: sources,
        restore=partial(restore, partial(Floor, menu, chance, shard, max_tables, stopped=set())),
        trimmer=partial(Trimmer, reader=keys.BANK, keep=FEED_KEPT_EVENTS),
    )
