"""What a service's deciding part is given and gives back: the time, a batch to fill, or news of damage."""

from dataclasses import dataclass, field
from enum import StrEnum

from felt.base.errors import FeltError
from felt.messages.keys import DEALER, Writer


@dataclass(frozen=True)
class Moment:
    """`clock` is monotonic seconds, for deadlines; `at` is Unix milliseconds, for the record."""

    clock: float
    at: int


class StoreDamagedError(FeltError):
    """What is stored cannot be trusted, and going on could lose chips or deal cards that have been seen."""


class RolledBackError(StoreDamagedError):
    """A service has learnt that the store went backwards. The message says how, to follow a colon."""


class Kind(StrEnum):
    LOG = "log"  # entry N-0 is the Nth, and nothing else may stand in it
    RELAY = "relay"  # entries have the broker's ids, and are counted in their field `n`


@dataclass(slots=True)
class Append:
    """Entries, as type and data, for a stream that holds `after` of its writer's so far."""

    kind: Kind
    after: int
    entries: list[tuple[str, bytes]] = field(default_factory=list)
    keep: int = 0  # trim to so many entries; 0 keeps all


@dataclass
class Batch:
    """All that one commit writes, whole or not at all. A hash field set to None is deleted."""

    heads: dict[str, int]  # the writer's count of each stream
    writer: Writer = DEALER
    appends: dict[str, Append] = field(default_factory=dict)
    hashes: dict[str, dict[str, bytes | None]] = field(default_factory=dict)
    trims: dict[str, str] = field(default_factory=dict)  # each stream's oldest id to keep

    def append(self, key: str, kind: Kind, entry_type: str, data: bytes, *, keep: int = 0) -> None:
        if key not in self.appends:
            self.appends[key] = Append(kind, self.heads.get(key, 0), keep=keep)
        self.appends[key].entries.append((entry_type, data))

    def extend_log(self, key: str, entries: list[tuple[str, bytes]]) -> int:
        """Returns the number of the last of them."""
        if key not in self.appends:
            self.appends[key] = Append(Kind.LOG, self.heads.get(key, 0), [])
        append = self.appends[key]
        append.entries += entries
        return append.after + len(append.entries)

    def set(self, key: str, name: str, value: bytes | None) -> None:
        self.hashes.setdefault(key, {})[name] = value


class RebuildError(Exception):
    """Memory can no longer be trusted, or the clocks must start afresh."""
