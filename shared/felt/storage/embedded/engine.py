"""fakeredis, held to the commands that Felt needs, with every write journalled before it is answered."""

import re
from collections.abc import Callable
from typing import Any, NoReturn

import redis
from fakeredis import FakeServer
from fakeredis._helpers import SimpleError
from fakeredis._socket._fakesocket import FakeSocket
from fakeredis.model import StreamEntryKey, StreamGroup, XStream

from felt.storage.embedded.compaction import Compactor
from felt.storage.embedded.groups import GROUP_CHANGE, apply_change, change
from felt.storage.embedded.journal import Journal, Write

_JOURNALLED = frozenset(
    {"xadd", "xtrim", "hset", "hdel", "hincrby", "del", "rename", "xack"}
    | {f"xgroup {name}" for name in ("create", "setid", "destroy", "createconsumer", "delconsumer")}
)
_CLAIMS = frozenset({"xclaim", "xautoclaim"})
KEY_READS = frozenset(
    {"xread", "xrange", "xrevrange", "xlen", "xinfo stream", "hget", "hgetall", "hlen", "hkeys"}
    | {"get", "exists", "type", "ttl", "pttl", "xinfo groups", "xinfo consumers", "xpending"}
)
KEYLESS = frozenset({"ping", "echo", "hello", "client setinfo", "client setname", "keys", "scan", "dbsize"})
# Nothing else is reachable, from a script either. RESTORE, for one, would unpickle what it is sent.
_ALLOWED = (
    _JOURNALLED | _CLAIMS | KEY_READS | KEYLESS | {"xreadgroup", "set", "eval", "evalsha", "script load"}
)
_BUSIEST = (b"XADD", b"XREVRANGE")
_PLAIN_ID = re.compile(rb"\*|[1-9][0-9]{0,17}-0")


class Engine:
    """The data. `halt` is called, and must not return, once memory is ahead of what the disk holds."""

    def __init__(self, journal: Journal, halt: Callable[[OSError], NoReturn]) -> None:
        self.server = FakeServer(version=(7, 0))
        self.journal, self.halt = journal, halt
        loader: Any = FakeSocket(self.server, 0, client_class=redis.Redis)
        with self.server.lock:
            for name, *arguments in journal.recover():
                if name == GROUP_CHANGE:
                    apply_change(self.server.dbs[0], arguments)
                else:
                    loader._run_command(*loader._name_to_func(name.decode()), arguments, True)
        loader.close()
        self.compactor = Compactor(self.server, journal, halt)


class Client(FakeSocket):
    """One connection's view of the engine."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine.server, 0, client_class=redis.Redis)
        self._engine = engine
        self._writes: list[Write] = []
        self._reply: object = None
        self.has_hung_up: Callable[[], bool] = lambda: False

    @property
    def protocol(self) -> int:
        return int(self._client_info.protocol_version)

    def execute(self, fields: list[bytes]) -> object:
        self._process_command(fields)
        return self._reply

    def put_response(self, msg: Any) -> None:
        self._reply = msg

    def _decode_error(self, error: SimpleError) -> Any:
        return error

    def _lua_redis_call(self, lua_runtime: Any, expected_globals: set[Any], op: bytes, *args: Any) -> Any:
        """fakeredis looks for new Lua globals at every call. Its look at the script's end is enough."""
        if op in _BUSIEST and all(type(argument) is bytes for argument in args):
            result = self._run_command(*self._name_to_func(op.decode().lower()), list(args), True)
            return self._convert_redis_result(lua_runtime, result)
        return super()._lua_redis_call(lua_runtime, expected_globals, op, *args)

    def _append(self, key: bytes, entry_id: bytes, *fields: bytes) -> bytes | None:
        """A script's plain XADD to a stream that exists, done quickly. None leaves it to fakeredis."""
        item = self._db.get(key)
        if not (item and type(stream := item.value) is XStream and _PLAIN_ID.fullmatch(entry_id)):
            return None
        wanted = None if entry_id == b"*" else StreamEntryKey(int(entry_id.removesuffix(b"-0")), 0)
        if not (given := stream.next_id(wanted)):
            return None
        stream.add(fields, given)
        written: bytes = given.encode()
        self._writes.append([b"xadd", key, written, *fields])
        return written

    def _run_command(self, func: Any, sig: Any, args: list[Any], from_script: bool) -> Any:
        """fakeredis holds its lock through this call, so nobody sees a write before the disk has it."""
        has_fields = len(args) >= 4 and len(args) % 2 == 0
        if from_script and sig.name == "xadd" and has_fields and (entry_id := self._append(*args)):
            return entry_id
        if sig.name not in _ALLOWED or (sig.name == "set" and b"PX" not in args[2:]):
            return SimpleError(f"ERR Felt's embedded broker does not offer '{sig.name}'")
        try:
            group = self._group(*args[:2]) if sig.name in _CLAIMS else None
            pending = dict(group.pel) if group else {}
            result = super()._run_command(func, sig, args, from_script)
            if group and not isinstance(result, SimpleError):
                changed = {entry_id for entry_id, _ in pending.items() ^ group.pel.items()}
                self._writes.append(change(args[0], group, args[2], sorted(changed)))
            if sig.name in _JOURNALLED and not isinstance(result, SimpleError):
                self._note(sig.name, args, result)
            return result
        finally:
            if not from_script and self._writes:
                self._sync()

    def _group(self, key: bytes, name: bytes) -> StreamGroup | None:
        item = self._db.get(key)
        return item.value.group_get(name) if item and isinstance(item.value, XStream) else None

    def _xreadgroup(self, consumer_name: bytes, group_params: list[Any], *rest: Any, **named: Any) -> Any:
        """One attempt at XREADGROUP. One that blocks makes another after each write by anyone."""
        if self._blocked and self.has_hung_up():  # or the next entries would be delivered to nobody
            raise SimpleError("ERR The connection is closed.")
        reads = []
        for earlier, key, start in group_params:
            # Meanwhile the group may have been destroyed, or have moved with a log that was copied.
            if not (group := self._group(key, earlier.name)):
                raise SimpleError("NOGROUP The consumer group no longer exists.")
            StreamEntryKey.parse_str(b"0" if start == b">" else start)  # refused before anything is read
            reads.append((group, key, start))
        is_new = any(consumer_name not in group.consumers for group, _, _ in reads)
        found = super()._xreadgroup(consumer_name, reads, *rest, **named)
        for group, key, _ in reads:
            ids = [StreamEntryKey.parse_str(entry[0]) for entry in (found or {}).get(key, ())]
            if ids or is_new:
                self._writes.append(change(key, group, consumer_name, ids))
        if found is None and self._writes:  # the lock is about to be given up
            self._sync()
        return found

    def _note(self, name: str, args: list[bytes], result: Any) -> None:
        if name == "xadd" and result is not None:
            args = args.copy()
            args[self._parse_add_trim_args(tuple(args[1:]), xadd=True).id_index + 1] = result
        self._writes.append([name.encode(), *args])

    def _sync(self) -> None:
        writes, self._writes = self._writes, []
        try:
            self._engine.journal.append(writes)
        except OSError as error:
            self._engine.halt(error)
        self._db.wake_all()  # the readers that wait for what `_append` has added
        self._engine.compactor.start_if_due()
