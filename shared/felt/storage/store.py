"""What the services need of a broker."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from msgspec import Struct

from felt.base.errors import UNREADABLE, FeltError, first_fault, shown
from felt.base.limits import FORMAT, MAX_PAGE, MAX_SHARDS
from felt.messages.batch import Batch, StoreDamagedError
from felt.messages.keys import BANK, Shard, Writer, shard

START = "0-0"

T = TypeVar("T")


class StoreDownError(FeltError):
    """The broker did not do what was asked, or did not say. A write's outcome is unknown, not failed."""


class FencedError(FeltError):
    """Nothing was written, because the writer has had another owner since."""


class StrayEntryError(FeltError):
    """Nothing was written, because a log does not end where its writer left it."""

    def __init__(self, key: str) -> None:
        super().__init__(f"{key} does not end where its writer left it.")
        self.key = key


class Entry(Struct, frozen=True, gc=False):
    id: str
    fields: Mapping[bytes, bytes]

    @property
    def data(self) -> bytes:
        return self.fields.get(b"data", b"")

    @property
    def number(self) -> int | None:
        """The count that a relay's writer gave this entry."""
        digits = self.fields.get(b"n", b"")
        return int(digits) if digits.isdigit() and len(digits) < 20 else None


class Cursor(NamedTuple):
    """The last entry read, and for a relay the last count."""

    id: str = START
    number: int = 0

    def __str__(self) -> str:
        return f"{self.id} {self.number}"


class Group(NamedTuple):
    """A consumer group that another program keeps on one of the room's streams."""

    name: bytes
    delivered: str  # the last id that it was given
    pending: int  # how many entries it was given and has not acknowledged
    consumers: int

    @property
    def title(self) -> str:
        return self.name.decode(errors="backslashreplace")


def _read_cursor(text: str) -> Cursor:
    entry_id, number = text.split()
    id_order(entry_id)  # which refuses what is no id
    return Cursor(entry_id, int(number))


def _read_pair(text: str) -> tuple[int, int]:
    first, second = text.split()
    return int(first), int(second)


def _read_field(where: str, name: str, value: str, read: Callable[[str], T]) -> T:
    try:
        return read(value)
    except UNREADABLE as error:
        raise StoreDamagedError(
            f"The field {shown(name)} of {where} cannot be read ({first_fault(error)}); "
            "put it right, or restore the room from a backup."
        ) from None


class WriterState:
    """A writer's state hash."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        self.fields = fields
        self.room, self.halted = fields.get("room", ""), fields.get("halted")
        self.epoch, self.commit = self._get("epoch", int, 0), self._get("commit", int, 0)

    def _get(self, name: str, read: Callable[[str], T], default: T) -> T:
        if name not in self.fields:
            return default
        return _read_field("a service's state", name, self.fields[name], read)

    @property
    def taken(self) -> tuple[int, int]:
        """The epoch in which the lease was last taken, and the commit count then."""
        return self._get("taken", _read_pair, (0, 0))

    def cursor(self, key: str) -> Cursor:
        return self._get(cursor_field(key), _read_cursor, Cursor())

    def check_format(self) -> None:
        if (stored := self._get("format", int, FORMAT)) > FORMAT:
            raise StoreDamagedError(
                f"This room is stored in format {stored}, newer than this Felt's {FORMAT}; upgrade Felt."
            )
        if "restoring" in self.fields:
            raise StoreDamagedError("A restore into this broker has not finished; run 'felt restore' again.")


def cursor_field(key: str) -> str:
    return f"cursor {key}"


class Store(Protocol):
    """Every call may raise StoreDownError."""

    async def acquire(self, writer: Writer, owner: str) -> WriterState | None:
        """Raise the writer's epoch and start its heartbeat, unless another owner's heart beats."""

    async def beat(self, writer: Writer, owner: str, epoch: int) -> bool:
        """Keep the heartbeat going. False if the lease has passed to another."""

    async def release(self, writer: Writer, owner: str) -> None: ...

    async def halt(self, writer: Writer, reason: str) -> None:
        """Mark the store, so that no service works on it until a person has looked."""

    async def truncate_log(self, writer: Writer, epoch: int, key: str, head: int) -> None:
        """Remove all that stands after a log's entry `head`, so that its numbering can go on. Groups stay."""

    async def commit(self, writer: Writer, epoch: int, number: int, batch: Batch) -> None:
        """Write the writer's commit `number`. A batch that is sent again is not written again."""

    async def submit(self, key: str, payloads: Sequence[bytes]) -> None:
        """Add to an inbox, which has many writers and no numbers."""

    async def read(self, after: Mapping[str, str], count: int, wait_seconds: float) -> dict[str, list[Entry]]:
        """Up to `count` entries from each stream, after its id; waits if there are none at all."""

    async def ranges(self, wanted: Sequence[tuple[str, str, str]], count: int) -> list[list[Entry]]:
        """For each key, first id and last id, up to `count` entries. An id is as XRANGE takes it."""

    async def newest(self, key: str, count: int, last: str = "+") -> list[Entry]:
        """Up to `count` entries ending at the id `last`, newest first."""

    async def mapping(self, key: str) -> dict[str, str]: ...

    async def length(self, key: str) -> int: ...

    async def groups(self, keys: Sequence[str]) -> dict[str, list[Group]]:
        """Of those of these streams that have any."""

    async def pending(self, key: str, group: bytes, first: str, last: str, count: int) -> list[str]:
        """Up to `count` of the ids in that range which the group has yet to acknowledge."""

    async def is_at_work(self, writer: Writer) -> bool:
        """Whether an owner's heart beats there."""


async def read_state(store: Store, writer: Writer) -> WriterState:
    return WriterState(await store.mapping(writer.state))


async def read_fields(store: Store, key: str, read: Callable[[str], T]) -> dict[str, T]:
    """A hash, with each value as `read` gives it. One that it refuses is a StoreDamagedError."""
    return {name: _read_field(key, name, value, read) for name, value in (await store.mapping(key)).items()}


async def read_heads(store: Store, *writers: Writer) -> dict[str, int]:
    """How many entries these writers have written to each of their streams."""
    return {key: head for w in writers for key, head in (await read_fields(store, w.heads, int)).items()}


async def read_shards(store: Store, known: int = 1) -> list[Shard]:
    """Shard 0, and each next one that a dealer has ever served. The first `known` are not asked about."""
    while known < MAX_SHARDS and await store.mapping(shard(known).state):
        known += 1
    return [shard(number) for number in range(known)]


async def read_writers(store: Store) -> list[Writer]:
    return [*await read_shards(store), BANK]


async def read_log(store: Store, key: str, first: int, last: int) -> AsyncIterator[tuple[int, Entry]]:
    """A log's entries from `first` to `last`, read a page at a time. A missing one is an error."""
    while first <= last:
        (page,) = await store.ranges([(key, f"{first}-0", f"{last}-0")], MAX_PAGE)
        for entry in page or [Entry(START, {})]:
            if entry.id != f"{first}-0":
                raise StoreDamagedError(f"Entry {first} of {key} is missing; restore the room from a copy.")
            yield first, entry
            first += 1


async def tip(store: Store, key: str) -> str:
    entries = await store.newest(key, 1)
    return entries[0].id if entries else START


def id_order(entry_id: str) -> tuple[int, ...]:
    return tuple(map(int, entry_id.split("-")))
