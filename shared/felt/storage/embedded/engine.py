"""fakeredis, held to the commands that Felt needs, with every write journalled before it is answered."""

from collections.abc import Callable
from typing import Any, NoReturn

import redis
from fakeredis import FakeServer
from fakeredis._helpers import SimpleError
from fakeredis._socket._fakesocket import FakeSocket

from felt.storage.embedded.compaction import Compactor
from felt.storage.embedded.journal import Journal, Write

_JOURNALLED = frozenset({"xadd", "xtrim", "hset", "hdel", "hincrby", "del", "rename"})
KEY_READS = frozenset(
    {"xread", "xrange", "xrevrange", "xlen", "xinfo stream", "hget", "hgetall", "hlen", "hkeys"}
    | {"get", "exists", "type", "ttl", "pttl"}
)
KEYLESS = frozenset({"ping", "echo", "hello", "client setinfo", "client setname", "keys", "scan", "dbsize"})
# Nothing else is reachable, from a script either. RESTORE, for one, would unpickle what it is sent.
_ALLOWED = _JOURNALLED | KEY_READS | KEYLESS | {"set", "eval", "evalsha", "script load"}


class Engine:
    """The data. `halt` is called, and must not return, once memory is ahead of what the disk holds."""

    def __init__(self, journal: Journal, halt: Callable[[OSError], NoReturn]) -> None:
        self.server = FakeServer(version=(7, 0))
        self.journal, self.halt = journal, halt
        loader: Any = FakeSocket(self.server, 0, client_class=redis.Redis)
        with self.server.lock:
            for name, *arguments in journal.recover():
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

    def _run_command(self, func: Any, sig: Any, args: list[Any], from_script: bool) -> Any:
        """fakeredis holds its lock through this call, so nobody sees a write before the disk has it."""
        if sig.name not in _ALLOWED or (sig.name == "set" and b"PX" not in args[2:]):
            return SimpleError(f"ERR Felt's embedded broker does not offer '{sig.name}'")
        try:
            result = super()._run_command(func, sig, args, from_script)
            if sig.name in _JOURNALLED and not isinstance(result, SimpleError):
                self._note(sig.name, args, result)
            return result
        finally:
            if not from_script and self._writes:
                self._sync()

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
        self._engine.compactor.start_if_due()
