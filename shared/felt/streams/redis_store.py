"""The store, on Redis, Valkey or the embedded broker."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self
from urllib.parse import urlsplit

from redis.asyncio import Redis
from redis.exceptions import AuthenticationError, RedisError, ResponseError

from felt.errors import BadInputError, printable
from felt.limits import FORMAT, LEASE_SECONDS, MAX_PAGE
from felt.streams import scripts
from felt.streams.keys import Desk
from felt.streams.store import START, Batch, DeskState, Entry, FencedError, StoreDownError, StrayEntryError

_TIMEOUT_SECONDS = 5
_LEASE_MILLISECONDS = round(LEASE_SECONDS * 1000)
_OLDEST_VERSION = 7

Argument = bytes | str | int


class RedisStore:
    """A client made from a URL never retries by itself, so no write is repeated behind our back."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            self.place = printable(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}")
            self._redis: Any = Redis.from_url(
                url, protocol=2, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS
            )
        except ValueError:
            raise BadInputError("That is no Redis URL; write one such as redis://127.0.0.1:6379.") from None
        self._acquire = self._redis.register_script(scripts.ACQUIRE)
        self._beat = self._redis.register_script(scripts.BEAT)
        self._release = self._redis.register_script(scripts.RELEASE)
        self._commit = self._redis.register_script(scripts.COMMIT)
        self._copy_log = self._redis.register_script(scripts.COPY_LOG)
        self._submit = self._redis.register_script(scripts.SUBMIT)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._redis.aclose()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        task = asyncio.current_task()
        assert task is not None
        cancels = task.cancelling()
        try:
            yield
        except AuthenticationError:
            raise StoreDownError(f"Redis at {self.place} wants another password; check the URL.") from None
        except ResponseError as error:
            raise StoreDownError(f"Redis at {self.place} refused: {str(error).rstrip('.')}.") from None
        except (RedisError, OSError):
            raise StoreDownError(
                f"Redis at {self.place} does not answer; start it, or check the URL."
            ) from None
        finally:
            # redis-py sends under Python 3.11's wait_for, which can swallow the cancel that stops us.
            if task.cancelling() > cancels:
                raise asyncio.CancelledError

    async def call(self, *command: Argument) -> Any:
        """Any command, and its reply as Redis sends it: bytes, numbers, None and lists of them."""
        with self._reaching():
            pool = self._redis.connection_pool
            connection = await pool.get_connection()
            try:
                await connection.send_command(*command)
                return await connection.read_response()
            finally:
                await pool.release(connection)

    async def script(self, source: str, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        """Run Lua. Its keys must share a hash tag."""
        with self._reaching():
            return await self._redis.register_script(source)(keys, arguments)

    async def acquire(self, desk: Desk, owner: str) -> DeskState | None:
        with self._reaching():
            flat = await self._acquire([desk.state, desk.heartbeat], [owner, _LEASE_MILLISECONDS, FORMAT])
        return DeskState(_texts(dict(zip(flat[::2], flat[1::2], strict=True)))) if flat else None

    async def beat(self, desk: Desk, owner: str, epoch: int) -> bool:
        with self._reaching():
            return bool(await self._beat([desk.state, desk.heartbeat], [owner, _LEASE_MILLISECONDS, epoch]))

    async def release(self, desk: Desk, owner: str) -> None:
        with self._reaching():
            await self._release([desk.state, desk.heartbeat], [owner])

    async def halt(self, desk: Desk, reason: str) -> None:
        with self._reaching():
            await self._redis.hset(desk.state, "halted", reason)

    async def cut_log(self, desk: Desk, epoch: int, key: str, head: int) -> None:
        keys, copied = [desk.state, key, desk.key("copy")], START.encode()
        while copied != b"done":
            with self._reaching():
                copied = await self._copy_log(keys, [epoch, copied, f"{head}-0", MAX_PAGE])
            if copied == b"fenced":
                raise FencedError(f"Another {desk.role} has taken over.")

    async def commit(self, desk: Desk, epoch: int, number: int, batch: Batch) -> None:
        keys = [desk.state, desk.heads]
        arguments: list[int | str | bytes] = [epoch, number, number - 1]
        for key, header, pairs in _steps(batch):
            keys.append(key)
            arguments.append(header)
            for pair in pairs:
                arguments += pair
        with self._reaching():
            status, *key_at_fault = await self._commit(keys, arguments)
        if status == b"stray":
            raise StrayEntryError(key_at_fault[0].decode())
        if status != b"ok":
            raise FencedError(f"Another {desk.role} has taken over.")

    async def submit(self, key: str, payloads: Sequence[bytes]) -> None:
        with self._reaching():
            await self._submit([key], payloads)

    async def read(self, after: Mapping[str, str], count: int, wait_seconds: float) -> dict[str, list[Entry]]:
        assert wait_seconds < _TIMEOUT_SECONDS
        block = int(wait_seconds * 1000) + 1 if wait_seconds > 0 else None  # BLOCK 0 would wait for ever
        with self._reaching():
            streams = await self._redis.xread(after, count=count, block=block)
        return {key.decode(): _entries(entries) for key, entries in streams or ()}

    async def ranges(self, wanted: Sequence[tuple[str, str, str]], count: int) -> list[list[Entry]]:
        pipeline = self._redis.pipeline(transaction=False)
        for key, first, last in wanted:
            pipeline.xrange(key, first, last, count)
        with self._reaching():
            return [_entries(page) for page in await pipeline.execute()]

    async def newest(self, key: str, count: int, last: str = "+") -> list[Entry]:
        with self._reaching():
            return _entries(await self._redis.xrevrange(key, last, "-", count))

    async def mapping(self, key: str) -> dict[str, str]:
        with self._reaching():
            return _texts(await self._redis.hgetall(key))

    async def length(self, key: str) -> int:
        with self._reaching():
            return int(await self._redis.xlen(key))

    async def entries(self, key: str, after: str) -> AsyncIterator[Entry]:
        """Everything in a stream after an id, a page at a time."""
        while page := (await self.read({key: after}, MAX_PAGE, 0)).get(key):
            after = page[-1].id
            for entry in page:
                yield entry

    async def is_staffed(self, desk: Desk) -> bool:
        with self._reaching():
            return bool(await self._redis.exists(desk.heartbeat))

    async def ping(self) -> None:
        with self._reaching():
            await self._redis.ping()

    async def risks(self) -> list[str]:
        """How this broker is set up to lose data. One that will not show its settings gets no blame."""
        with self._reaching():
            try:
                version = str((await self._redis.info("server")).get("redis_version", _OLDEST_VERSION))
                if int(version.split(".")[0]) < _OLDEST_VERSION:
                    return [f"Redis is version {version}, and Felt needs {_OLDEST_VERSION}.0 or later."]
                config = await self._redis.config_get("appendonly", "appendfsync", "maxmemory-policy")
            except ResponseError:
                return []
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


def _steps(batch: Batch) -> Iterator[tuple[str, str, Sequence[tuple[str, bytes]]]]:
    for key, append in batch.appends.items():
        yield key, f"{append.kind} {append.after} {len(append.entries)} {append.keep}", append.entries
    for key, fields in batch.hashes.items():
        if pairs := [(name, value) for name, value in fields.items() if value is not None]:
            yield key, f"set 0 {len(pairs)} 0", pairs
        if pairs := [(name, b"") for name, value in fields.items() if value is None]:
            yield key, f"unset 0 {len(pairs)} 0", pairs
    for key, oldest in batch.trims.items():
        yield key, f"trim 0 0 {oldest}", ()


def _entries(raw: Sequence[tuple[bytes, Mapping[bytes, bytes]]]) -> list[Entry]:
    return [Entry(entry_id.decode(), fields) for entry_id, fields in raw]


def _texts(raw: Mapping[bytes, bytes]) -> dict[str, str]:
    return {name.decode(errors="replace"): value.decode(errors="replace") for name, value in raw.items()}
