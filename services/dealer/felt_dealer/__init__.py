"""Private: the dealer, which owns tables and turns commands into events. It knows no account or socket."""

from functools import partial
from random import Random

from felt.limits import FEED_KEPT_EVENTS
from felt.streams import keys
from felt.streams.messages import read_command, read_credit
from felt.streams.service import Role, Source
from felt.streams.trimming import Trimmer
from felt.table.menu import Menu
from felt_dealer.recovery import restore


def dealer_role(menu: Menu, chance: Random) -> Role:
    return Role(
        desk=keys.DEALER,
        sources=(
            Source(keys.CREDITS, read_credit, relay=True),
            Source(keys.COMMANDS, read_command, relay=False),
        ),
        restore=partial(restore, menu, chance),
        trimmer=partial(Trimmer, keys.FEED, keys.BANK, FEED_KEPT_EVENTS),
    )
