"""Bots by name, from a file, or from a caller's own object. All are given the methods of a `Bot`."""

import inspect
import sys
import traceback
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from zlib import crc32

from felt.arena.acpc_bot import ACPC, AcpcBot
from felt.arena.faults import BotError as BotError
from felt.arena.sparring import SPARRING
from felt.base.chart_cache import on_disk
from felt.base.errors import BadInputError, nearest, printable, shown, unknown
from felt.base.files import read_text
from felt.engine.interface.bot import Bot, Choice
from felt.engine.interface.events import Event
from felt.engine.interface.view import View
from felt.engine.strategy import STRATEGIES, HouseStrategy

HOUSE_BOTS = (*STRATEGIES, *SPARRING)

_MAX_FILE_BYTES = 16 << 20
_ARGUMENTS = {"act": "view", "bet": "view", "see": "event"}


class OwnBot(Bot):
    """Somebody's `act`, `bet` and `see`. Whatever they raise becomes a BotError that says where."""

    def __init__(self, source: object, name: str) -> None:
        self.name = name
        self._act, self._bet, self._see = (_function(source, word, name) for word in _ARGUMENTS)
        if self._act is None:
            like = nearest("act", [word for word in dir(source) if callable(getattr(source, word, None))])
            advice = (
                f"; did you mean to call {shown(like)} so?"
                if like
                else ", which returns one of view.actions."
            )
            raise BadInputError(f"{name} needs a function act(view){advice}")

    def act(self, view: View) -> Choice:
        return self._call(self._act, view)  # type: ignore[no-any-return]

    def bet(self, view: View) -> int:
        return self._call(self._bet, view) if self._bet else super().bet(view)

    def see(self, event: Event) -> None:
        if self._see:
            self._call(self._see, event)

    def _watches(self, rules: object) -> bool:
        return self._see is not None

    def _call(self, function: Any, argument: object) -> Any:
        try:
            return function(argument)
        except (Exception, SystemExit) as error:
            failure = BotError(_located(error, self.name))
            failure.traceback = _own_traceback(error)
            raise failure from error


def load_bot(bot: object) -> Bot:
    """Something with `act`, `bet` and `see`, from a house bot's name, a bot file's path, or `acpc:COMMAND`.

    Each load runs the file afresh, so two seats share none of its variables. It also takes a module or an
    object that has `act`, or that function alone.
    """
    if isinstance(bot, Bot):
        return bot
    if isinstance(bot, str) and bot in STRATEGIES:
        return HouseStrategy(bot, on_disk)
    if isinstance(bot, str) and bot in SPARRING:
        return SPARRING[bot]()
    if isinstance(bot, str) and bot.startswith(ACPC):
        return AcpcBot(bot)
    if isinstance(bot, str | PathLike):
        path = _path_of(bot)
        return OwnBot(_run(path), printable(str(path)))
    name = getattr(bot, "__name__", type(bot).__name__)
    return OwnBot(SimpleNamespace(act=bot) if callable(bot) and not hasattr(bot, "act") else bot, name)


def name_of(bot: Bot) -> str:
    return bot.name if isinstance(bot, OwnBot | AcpcBot) else "The bot"


def _path_of(typed: str | PathLike[str]) -> Path:
    path = Path(typed).expanduser()
    if path.suffix.lower() == ".py":
        return path
    if (meant := Path(f"{path}.py")).is_file():
        raise BadInputError(f"There is no strategy {shown(typed)}; did you mean {shown(meant, 200)}?")
    if path.suffix or len(path.parts) > 1:
        raise BadInputError(
            f"A bot is a Python file whose name ends in .py, and {shown(path, 200)} does not."
        )
    raise unknown("strategy", str(typed), (*HOUSE_BOTS, "a file such as ./mine.py"))


def _run(path: Path) -> ModuleType:
    """As a script is run, so that it may import its neighbours; but it is not `__main__`."""
    name = printable(str(path))
    try:
        source = read_text(path, _MAX_FILE_BYTES).rstrip("\x1a")
    except BadInputError as error:
        raise BadInputError(f"{name}: {error}") from None
    module = ModuleType(f"felt_bot_{crc32(bytes(path.absolute())):x}")  # so a later load frees an earlier
    module.__file__ = str(path.absolute())
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # last, so that a neighbour called random.py cannot break Felt
    sys.modules[module.__name__] = module  # where dataclasses and pickle look for it
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), module.__dict__)
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise BadInputError(_located(error, name)) from error
    return module


def _function(source: object, word: str, name: str) -> Callable[[Any], Any] | None:
    if (function := getattr(source, word, None)) is None:
        return None
    wanted = f"def {word}({_ARGUMENTS[word]})"
    if not callable(function) or inspect.iscoroutinefunction(function):
        raise BadInputError(f"{name}: '{word}' must be a plain function: {wanted}.")
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        raise BadInputError(f"{name}: '{word}' must take one argument: {wanted}.") from None
    except ValueError:
        pass  # one that is written in C may have no signature
    return function  # type: ignore[no-any-return]


def _located(error: BaseException, name: str) -> str:
    """Such as `mine.py, line 3: KeyError: 'pot'.`"""
    frames = traceback.extract_tb(error.__traceback__)
    lines, text = [frame.lineno for frame in frames if printable(frame.filename) == name], str(error)
    if isinstance(error, SyntaxError) and printable(error.filename or "") == name:
        lines, text = [error.lineno], error.msg
    where = f"{name}, line {lines[-1]}" if lines else name
    return printable(f"{where}: {type(error).__name__}{': ' if text else ''}{text[:300]}").rstrip(".") + "."


def _own_traceback(error: BaseException) -> str:
    inner = error.__traceback__.tb_next if error.__traceback__ else None
    lines = "".join(traceback.format_exception(type(error), error, inner)).splitlines()
    return "\n".join(map(printable, lines))
