"""Who may do what in the broker. Redis's ACL lines and the embedded broker's checks both come from here."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import translate

from felt.messages import keys as room_keys
from felt.messages.keys import ANSWERS, BANK, LEDGER, REQUESTS

OWNER, READER, GROUPS = "default", "reader", "groups"
READABLE = tuple(dict.fromkeys([*room_keys.READABLE, "felt:{*}:refusals:*", "felt:{*}:groups"]))

_READS = "xread xrange xrevrange xlen xinfo xpending hget hgetall hlen hkeys get exists"
_SCRIPTS = "eval evalsha"
# A writer needs XGROUP and XCLAIM to take consumer groups along when it copies a log.
_WRITES = f"{_SCRIPTS} xadd xtrim hset hdel hincrby set del rename xgroup xclaim"


class Grant:
    """Commands, and the keys that they may name."""

    def __init__(self, commands: str | Iterable[str], *patterns: str) -> None:
        self.commands = commands.split() if isinstance(commands, str) else list(commands)
        self.patterns = patterns
        self._matches = re.compile("|".join(map(translate, patterns)).encode()).match

    def allows(self, command: str, keys: Sequence[bytes]) -> bool:
        """`xinfo` stands for all its subcommands, as in Redis."""
        is_named = command in self.commands or command.partition(" ")[0] in self.commands
        return is_named and all(map(self._matches, keys))

    def __str__(self) -> str:
        return " ".join([*(f"~{key}" for key in self.patterns), *(f"+{name}" for name in self.commands)])


def _of_shards(names: str) -> list[str]:
    return [f"felt:{{[0-9]*}}:{name}" for name in names.split()]


_WRITERS = [f"felt:{{*}}:{name}" for name in ("state", "heads", "heartbeat", "archived")]
_ARCHIVE = "felt:{*}:archiv*"
_NOTES = "felt:{*}:groups"
_WAITING = Grant("ping select wait eval set", "felt:{*}:seen")

# One grant must cover all the keys of a command. Redis tries them in order, so the busiest comes first.
SERVICES: Mapping[str, Sequence[Grant]] = {
    "dealer": (
        Grant(f"{_READS} {_WRITES}", *_of_shards("*")),
        Grant(_READS, *_of_shards("*"), BANK.key("credits:*"), *_WRITERS),
        _WAITING,
    ),
    "bank": (
        Grant(f"{_READS} {_WRITES}", BANK.key("*")),
        Grant(_READS, *_of_shards("feed tables lobby"), BANK.key("*"), *_WRITERS),
        _WAITING,
    ),
    "edge": (
        Grant(f"{_SCRIPTS} xadd", *_of_shards("commands"), REQUESTS, BANK.dead),
        Grant(
            _READS,
            *_of_shards("feed table:* refusals:* tables lobby tournaments finished"),
            ANSWERS,
            *_WRITERS,
            _ARCHIVE,
        ),
        Grant(_READS, *_of_shards("tournaments finished")),
        Grant("xlen", *_of_shards("commands"), REQUESTS),
        _WAITING,
    ),
    "archiver": (
        Grant(_READS, *READABLE, _ARCHIVE),
        Grant(f"{_SCRIPTS} xtrim", *_of_shards("table:*"), LEDGER, _ARCHIVE),
        Grant("hset", _ARCHIVE, _NOTES),
        _WAITING,
    ),
}

# What the user `groups` may do besides reading. XGROUP CREATE ... MKSTREAM makes its key, so these patterns
# match only streams: an empty one where the room expects a hash would stop it.
KEEPING_GROUPS = Grant(
    "xgroup xreadgroup xack xclaim xautoclaim",
    *_of_shards("feed table:* refusals:* commands dead"),
    *(BANK.key(name) for name in ("ledger", "answers", "credits:*", "requests", "admin", "dead")),
)

USERS = (OWNER, READER, GROUPS, *SERVICES)


def acl_lines(passwords: Mapping[str, str]) -> str:
    """For redis.conf or an ACL file. They hold only hashes of the passwords."""
    readable = " ".join(f"%R~{pattern}" for pattern in READABLE)
    rights = {OWNER: "~* &* +@all", READER: f"{readable} +@read +@connection -@dangerous +keys"}
    rights[GROUPS] = f"{rights[READER]} ({KEEPING_GROUPS})"
    for name, (first, *others) in SERVICES.items():
        rights[name] = " ".join([str(first), *(f"({grant})" for grant in others)])
    hashes = {name: hashlib.sha256(password.encode()).hexdigest() for name, password in passwords.items()}
    return "".join(f"user {name} on #{hashes[name]} {rights[name]}\n" for name in USERS)
