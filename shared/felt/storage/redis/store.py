"""The store, on Redis or Valkey (alone, with Sentinel or as a Cluster) or on the embedded broker."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha1
from itertools import chain, groupby, islice
from time import perf_counter
from typing import Any, Self

from felt.base import metrics
from felt.base.limits import FORMAT, LEASE_SECONDS, MAX_PAGE
from felt.messages.batch import Batch
from felt.messages.keys import DEALER, Writer, is_commands
from felt.storage.redis import scripts
from felt.storage.redis.connection import TIMEOUT_SECONDS, Argument, Command, ReplyError
from felt.storage.redis.location import locate
from felt.storage.redis.nodes import Nodes, tag_of
from felt.storage.redis.slots import Found, SlotReader
from felt.storage.store import START, Entry, FencedError, Group, StoreDownError, StrayEntryError, WriterState

_LEASE_MILLISECONDS = round(LEASE_SECONDS * 1000)
_REPLICA_MILLISECONDS = 1000
_OLDEST_VERSION = 7
_NO_RIGHT_ADVICE = (
    ". Check that the URL's user is the right one for this. If an older Felt made the users, "
    "run 'felt redis-users FOLDER' again, and then ACL LOAD in Redis"
)


class RedisStore:
    """It never retries by itself, so no write is repeated behind our back.

    With `wait_replicas` in the URL, nothing that it commits or reads is returned before so many replicas
    have it. Reads wait too, since an edge would otherwise show a commit that its dealer still waits for.
    """

    def __init__(self, url: str) -> None:
        location = locate(url)
        self.place, self._replicas = location.place, location.wait_replicas
        self._nodes, self._slots = Nodes(location), SlotReader(self._read)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._nodes.close()
        await self._slots.close()

    async def call(self, *command: Argument) -> Any:
        """Any command, and its reply as Redis sends it: bytes, numbers, None and lists of them.

        On a Cluster it goes to the node of the first hash tag among its arguments.
        """
        words = (a.decode(errors="replace") if isinstance(a, bytes) else str(a) for a in command)
        return (await self._ask(next(filter(None, map(tag_of, words)), ""), [command]))[0]

    async def script(self, source: str, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        """Run Lua. Its keys must share a hash tag."""
        return await self._script(source, keys, arguments, self._replicas)

    async def _script(
        self, source: str, keys: Sequence[str], arguments: Sequence[Argument], replicas: int = 0
    ) -> Any:
        tag, rest = tag_of(keys[0]) if keys else "", (len(keys), *keys, *arguments)
        try:
            return (await self._ask(tag, [("EVALSHA", _digest(source), *rest)], replicas))[0]
        except _UnknownScriptError:
            return (await self._ask(tag, [("EVAL", source, *rest)], replicas))[0]

    async def _ask(self, tag: str, commands: list[Command], replicas: int = 0) -> list[Any]:
        if replicas:
            mark = ("EVAL", scripts.MARK, 1, f"felt:{{{tag}}}:seen")
            *replies, marked, copies = await self._nodes.ask(
                tag, [*commands, mark, ("WAIT", replicas, _REPLICA_MILLISECONDS)]
            )
            # A user who may only read can make no mark, but shows nothing to players either.
            outcomes = [*replies, copies] if str(marked).startswith("NOPERM") else [*replies, marked, copies]
        else:
            outcomes = replies = await self._nodes.ask(tag, commands)
        for reply in outcomes:
            if type(reply) is ReplyError:
                if str(reply).startswith("NOSCRIPT"):
                    raise _UnknownScriptError
                advice = _NO_RIGHT_ADVICE if "NOPERM" in str(reply) else ""
                raise self._nodes.down(f"refused: {str(reply).removeprefix('ERR ').rstrip('.')}{advice}")
        if replicas and copies < replicas:
            raise self._nodes.down(
                f"has {copies} of {replicas} replicas in step; start one, or lower wait_replicas"
            )
        return replies

    async def _fetch(self, key: str, *command: Argument) -> Any:
        return (await self._ask(tag_of(key), [command], self._replicas))[0]

    async def acquire(self, writer: Writer, owner: str) -> WriterState | None:
        flat = await self.script(
            scripts.ACQUIRE, [writer.state, writer.heartbeat], [owner, _LEASE_MILLISECONDS, FORMAT]
        )
        return WriterState(as_mapping(flat)) if flat else None

    async def beat(self, writer: Writer, owner: str, epoch: int) -> bool:
        keys = [writer.state, writer.heartbeat]
        return bool(await self._script(scripts.BEAT, keys, [owner, _LEASE_MILLISECONDS, epoch]))

    async def release(self, writer: Writer, owner: str) -> None:
        await self._script(scripts.RELEASE, [writer.state, writer.heartbeat], [owner])

    async def halt(self, writer: Writer, reason: str) -> None:
        await self.call("HSET", writer.state, "halted", reason)

    async def truncate_log(self, writer: Writer, epoch: int, key: str, head: int) -> None:
        keys, copied = [writer.state, key, writer.key("copy")], START.encode()
        while copied != b"done":
            copied = await self._script(scripts.COPY_LOG, keys, [epoch, copied, f"{head}-0", MAX_PAGE])
            if copied == b"fenced":
                raise FencedError(f"Another {writer.role} has taken over.")

    async def commit(self, writer: Writer, epoch: int, number: int, batch: Batch) -> None:
        began = perf_counter()
        status, *key_at_fault = await self.script(scripts.COMMIT, *_pack(writer, epoch, number, batch))
        metrics.COMMITS.add(perf_counter() - began)
        if status == b"stray":
            raise StrayEntryError(key_at_fault[0].decode())
        if status != b"ok":
            raise FencedError(f"Another {writer.role} has taken over.")

    async def submit(self, key: str, payloads: Sequence[bytes]) -> None:
        source = scripts.SUBMIT_COMMANDS if is_commands(key) else scripts.SUBMIT
        await self._script(source, [key], payloads)

    async def read(self, after: Mapping[str, str], count: int, wait_seconds: float) -> Found:
        assert wait_seconds < TIMEOUT_SECONDS - (_REPLICA_MILLISECONDS / 1000 if self._replicas else 0)
        if self._nodes.is_cluster is None:
            await self.ping()
        if self._nodes.is_cluster and len(set(map(tag_of, after))) > 1:
            return await self._slots.read(after, count, wait_seconds)
        return await self._read(after, count, wait_seconds)

    async def _read(self, after: Mapping[str, str], count: int, wait_seconds: float) -> Found:
        block = ("BLOCK", int(wait_seconds * 1000) + 1) if wait_seconds > 0 else ()  # 0 would wait for ever
        streams = await self._fetch(
            next(iter(after)), "XREAD", "COUNT", count, *block, "STREAMS", *after, *after.values()
        )
        return {key.decode(): as_entries(entries) for key, entries in streams or ()}

    async def ranges(self, wanted: Sequence[tuple[str, str, str]], count: int) -> list[list[Entry]]:
        by_tag: dict[str, list[Command]] = {}
        for key, first, last in wanted:
            by_tag.setdefault(tag_of(key), []).append(("XRANGE", key, first, last, "COUNT", count))
        pages = {tag: iter(await self._ask(tag, asks, self._replicas)) for tag, asks in by_tag.items()}
        return [as_entries(next(pages[tag_of(key)])) for key, _, _ in wanted]

    async def newest(self, key: str, count: int, last: str = "+") -> list[Entry]:
        return as_entries(await self._fetch(key, "XREVRANGE", key, last, "-", "COUNT", count))

    async def mapping(self, key: str) -> dict[str, str]:
        return as_mapping(await self._fetch(key, "HGETALL", key))

    async def length(self, key: str) -> int:
        return int(await self.call("XLEN", key))

    async def groups(self, keys: Sequence[str]) -> dict[str, list[Group]]:
        found = {}
        for tag, same_slot in groupby(keys, tag_of):
            while page := list(islice(same_slot, MAX_PAGE)):
                replies = await self._nodes.ask(tag, [("XINFO", "GROUPS", key) for key in page])
                for key, reply in zip(page, replies, strict=True):
                    if groups := self._listed(reply):
                        found[key] = [_as_group(flat) for flat in groups]
        return found

    async def pending(self, key: str, group: bytes, first: str, last: str, count: int) -> list[str]:
        (reply,) = await self._nodes.ask(tag_of(key), [("XPENDING", key, group, first, last, count)])
        return [entry_id.decode() for entry_id, *_ in self._listed(reply)]

    def _listed(self, reply: Any) -> list[Any]:
        """A stream or group may be gone. And users made by release one may not ask, but must still trim."""
        if type(reply) is not ReplyError:
            return list(reply)
        if str(reply).startswith(("ERR no such key", "NOGROUP", "NOPERM")):
            return []
        raise self._nodes.down(f"refused: {str(reply).removeprefix('ERR ')}")

    async def entries(self, key: str, after: str) -> AsyncIterator[Entry]:
        """Everything in a stream after an id, a page at a time."""
        while page := (await self.read({key: after}, MAX_PAGE, 0)).get(key):
            after = page[-1].id
            for entry in page:
                yield entry

    async def is_at_work(self, writer: Writer) -> bool:
        return bool(await self.call("EXISTS", writer.heartbeat))

    async def check_can_store(self, writer: Writer) -> None:
        """A broker that stores nothing takes no heartbeat either, so its services seem to be gone.

        Raises StoreDownError, with the broker's reason. A user who may only read cannot tell.
        """
        (reply,) = await self._nodes.ask(writer.tag, [("EVAL", scripts.MARK, 1, writer.key("seen"))])
        if type(reply) is ReplyError and str(reply).startswith("OOM"):
            raise StoreDownError(
                f"The room can store nothing, since Redis at {self.place} is at its maxmemory; "
                "raise that, and try again."
            )

    async def ping(self) -> None:
        await self.call("PING")

    async def risks(self, writer: Writer = DEALER) -> list[str]:
        """How the writer's server is set up to lose data. One that hides its settings gets no blame."""
        await self.is_at_work(writer)  # which finds that server
        if (major := self._nodes.version.partition(".")[0]).isdecimal() and int(major) < _OLDEST_VERSION:
            return [f"Redis is version {self._nodes.version}, and Felt needs {_OLDEST_VERSION}.0 or later."]
        (reply,) = await self._nodes.ask(
            writer.tag, [("CONFIG", "GET", "appendonly", "appendfsync", "maxmemory-policy")]
        )
        config = as_mapping(reply) if isinstance(reply, list) else {}
        wanted = (
            ("appendonly", "yes", "a restart of Redis loses chips and rounds"),
            ("appendfsync", "always", "a power cut can lose moves that players have seen"),
            ("maxmemory-policy", "noeviction", "Redis may evict the room's keys"),
        )
        return [
            f"Redis has {name} {config[name]}, so {harm}; set it to {right}."
            for name, right, harm in wanted
            if config.get(name, right) != right
        ]


class _UnknownScriptError(Exception):
    """The server has not seen the script since it started, and has run nothing."""


@cache
def _digest(source: str) -> str:
    return sha1(source.encode(), usedforsecurity=False).hexdigest()


def _pack(writer: Writer, epoch: int, number: int, batch: Batch) -> tuple[list[str], list[Argument]]:
    keys = [writer.state, writer.heads, *batch.appends]
    arguments: list[Any] = [epoch, number, number - 1]
    for append in batch.appends.values():
        arguments += (append.kind.value, append.after, len(append.entries), append.keep)
        arguments += chain.from_iterable(append.entries)
    for key, fields in batch.hashes.items():
        if pairs := [(name, value) for name, value in fields.items() if value is not None]:
            keys.append(key)
            arguments += ("set", 0, len(pairs), 0, *chain.from_iterable(pairs))
        if pairs := [(name, b"") for name, value in fields.items() if value is None]:
            keys.append(key)
            arguments += ("unset", 0, len(pairs), 0, *chain.from_iterable(pairs))
    for key, oldest in batch.trims.items():
        keys.append(key)
        arguments += ("trim", 0, 0, oldest)
    return keys, arguments


def as_entries(raw: Iterable[tuple[bytes, list[bytes]]]) -> list[Entry]:
    return [
        Entry(
            entry_id.decode(),
            {flat[0]: flat[1]} if len(flat) == 2 else dict(zip(flat[::2], flat[1::2], strict=True)),
        )
        for entry_id, flat in raw
    ]


def _as_group(flat: Sequence[Any]) -> Group:
    facts = dict(zip(flat[::2], flat[1::2], strict=True))
    return Group(facts[b"name"], facts[b"last-delivered-id"].decode(), facts[b"pending"], facts[b"consumers"])


def as_mapping(flat: Sequence[bytes]) -> dict[str, str]:
    words = [word.decode(errors="replace") for word in flat]
    return dict(zip(words[::2], words[1::2], strict=True))
