"""Where everything is kept. The part in braces puts all that one commit touches in one Cluster slot."""

import re
from functools import cache, lru_cache

from felt.base.limits import MAX_TABLES, TABLES_PER_SHARD
from felt.engine.tournament.names import first_table

_OWN_TABLE = re.compile("([0-9]{0,2})(?:t[0-9]+|p[0-9a-z]+)")


class Writer:
    """The keys of one writer. Whoever holds the writer's lease may commit to them."""

    def __init__(self, role: str, tag: str) -> None:
        self.role, self.tag = role, tag
        self.state, self.heads = self.key("state"), self.key("heads")
        self.heartbeat, self.dead = self.key("heartbeat"), self.key("dead")
        # A hash: for each of the writer's logs, how many of its first entries have moved to the archive.
        self.archived = self.key("archived")

    def key(self, name: str) -> str:
        return f"felt:{{{self.tag}}}:{name}"


class Shard(Writer):
    """A dealer's writer. A room's shards count from 0, and a table's number tells its shard."""

    def __init__(self, number: int) -> None:
        super().__init__("dealer", str(number))
        self.number = number
        self.commands, self.feed = self.key("commands"), self.key("feed")
        self.tables, self.lobby, self.visits = self.key("tables"), self.key("lobby"), self.key("visits")
        # Hashes by a tournament's name: its standings while it lasts and after, and its director's record.
        self.tournaments, self.finished = self.key("tournaments"), self.key("finished")
        self.directors = self.key("directors")
        self.credits: str = BANK.key(f"credits:{number}")


@cache
def shard(number: int) -> Shard:
    return Shard(number)


def own_table(rules: str, on: Shard, mark: str) -> str:
    """The name of a player's own table. `mark` is `t` and a number, or `p` and a private table's secret."""
    return f"{rules}-{on.number or ''}{mark}"


def is_own_table(table: str) -> bool:
    return bool(_OWN_TABLE.fullmatch(first_table(table).rpartition("-")[2]))


@lru_cache(MAX_TABLES)
def is_private_table(table: str) -> bool:
    return is_own_table(table) and first_table(table).rpartition("-")[2].lstrip("0123456789")[0] == "p"


def shard_of(table: str) -> Shard:
    """`vegas-2` and `vegas-t7` are on shard 0, and `vegas-100002` and `vegas-1t7` on shard 1."""
    digits = first_table(table).rpartition("-")[2]
    if own := _OWN_TABLE.fullmatch(digits):
        return shard(int(own[1] or 0))
    return shard(int(digits) // TABLES_PER_SHARD if digits.isdecimal() and len(digits) < 9 else 0)


BANK = Writer("bank", "bank")
DEALER = shard(0)

COMMANDS, FEED, CREDITS = DEALER.commands, DEALER.feed, DEALER.credits
TABLES, LOBBY, VISITS = DEALER.tables, DEALER.lobby, DEALER.visits

REQUESTS = BANK.key("requests")
ADMIN = BANK.key("admin")
ANSWERS = BANK.key("answers")
LEDGER = BANK.key("ledger")
SNAPSHOT = BANK.key("snapshot")

# For the read-only user: everything but the vault.
READABLE = (
    "felt:{bank}:*",
    *(f"felt:{{*}}:{name}" for name in ("table:*", "tables", "lobby", "visits", "feed", "commands")),
    *(f"felt:{{*}}:{name}" for name in ("state", "heads", "heartbeat", "dead", "archived", "refusals:*")),
    *(f"felt:{{*}}:{name}" for name in ("tournaments", "finished", "directors")),
)


@lru_cache(2 * MAX_TABLES)
def table_log(table: str) -> str:
    return shard_of(table).key(f"table:{table}")


def vault(table: str) -> str:
    return shard_of(table).key(f"vault:{table}")


def refusals(table: str) -> str:
    """The newest of the commands that the table refused."""
    return shard_of(table).key(f"refusals:{table}")


def is_commands(key: str) -> bool:
    """Whether it is the stream in which a dealer gets its commands."""
    return key.partition("}:")[2] == "commands"


def is_table_log(key: str) -> bool:
    return key.partition("}:")[2].startswith("table:")


def is_log(key: str) -> bool:
    """Whether the stream's entry N-0 is its Nth."""
    return key == LEDGER or key.partition("}:")[2].startswith(("table:", "vault:"))
