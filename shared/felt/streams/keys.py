"""Where everything is kept. The part in braces puts all that one commit touches in one Cluster slot."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Desk:
    """The keys of one writer. Whoever holds the desk's lease may commit to them."""

    role: str
    tag: str

    def key(self, name: str) -> str:
        return f"felt:{{{self.tag}}}:{name}"

    @property
    def state(self) -> str:
        return self.key("state")

    @property
    def heads(self) -> str:
        return self.key("heads")

    @property
    def heartbeat(self) -> str:
        return self.key("heartbeat")

    @property
    def dead(self) -> str:
        return self.key("dead")


DEALER = Desk("dealer", "0")
BANK = Desk("bank", "bank")
DESKS = (DEALER, BANK)

COMMANDS = DEALER.key("commands")
FEED = DEALER.key("feed")
TABLES = DEALER.key("tables")
LOBBY = DEALER.key("lobby")
VISITS = DEALER.key("visits")

REQUESTS = BANK.key("requests")
CREDITS = BANK.key(f"credits:{DEALER.tag}")
ANSWERS = BANK.key("answers")
LEDGER = BANK.key("ledger")

READERS = {COMMANDS: DEALER, CREDITS: DEALER, FEED: BANK, REQUESTS: BANK}  # that keep a cursor

# For the read-only user: everything but the vault.
READABLE = (
    "felt:{bank}:*",
    *(f"felt:{{*}}:{name}" for name in ("table:*", "tables", "lobby", "visits", "feed", "commands")),
    *(f"felt:{{*}}:{name}" for name in ("state", "heads", "heartbeat", "dead")),
)


def table_log(table: str) -> str:
    return DEALER.key(f"table:{table}")


def is_log(key: str) -> bool:
    """Whether the stream's entry N-0 is its Nth."""
    return key == LEDGER or key.startswith((table_log(""), vault("")))


def vault(table: str) -> str:
    return DEALER.key(f"vault:{table}")
