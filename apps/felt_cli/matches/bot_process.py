"""A bot file or a house bot in a process of its own, which is given nothing but its views and events."""

import io
import multiprocessing
import os
import pickle
import random
import signal
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from multiprocessing.connection import Connection
from typing import Any

from msgspec.structs import replace

from felt.arena.acpc_program import kill_group
from felt.arena.bots import HOUSE_BOTS, load_bot
from felt.arena.faults import START_SECONDS, BotDiedError, BotError, BotHungError, how_it_ended
from felt.base.errors import BadInputError, FeltError, printable, shown
from felt.base.startup import start_lightly
from felt.engine.events import RoundOpened
from felt.engine.interface.bot import Bot, Choice, read_choice, whole_chips
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.interface.view import View
from felt_cli.cores import follow_parent

_PARTING_SECONDS = 1
_KEPT_BYTES = 200  # of what a bot prints


class BotPrintedError(BotError):
    pass


def start_process(target: Callable[..., None], *arguments: object) -> tuple[Any, Connection]:
    """`target` is given the other end of the connection, and then the arguments.

    The process begins with none of this one's memory. Linux forks it from a server that has done the imports.
    """
    context: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    if sys.platform == "linux":
        context.set_forkserver_preload(["felt_cli.main", "felt_cli.matches.workers"])
    ours, theirs = context.Pipe()
    with theirs:
        process = context.Process(target=target, args=(theirs, *arguments))
        process.start()
    return process, ours


class BotProcess(Bot):
    """Events are sent along with the next question. A house bot has all the time that it needs."""

    def __init__(self, typed: str, rules: Rules, seed: int, seconds: float) -> None:
        self.name, self._typed, self._rules, self._seed = printable(typed), typed, rules, seed
        self._seconds = None if typed in HOUSE_BOTS else seconds
        self._round: list[Event] = []
        self._process: Any = None
        self._start()

    def _start(self) -> None:
        """It raises BadInputError. After a fault, the new process is shown the round from its beginning."""
        self._process, self._pipe = start_process(_serve, self._typed, self._rules, self._seed)
        self._unseen, self._seed = list(self._round), self._seed + 1
        try:
            self._watching = bool(self._answer(self._seconds and max(self._seconds, START_SECONDS)))
        except BaseException as error:
            self._stop()
            if isinstance(error, BotError):
                raise BadInputError(f"{error} It was still loading.") from None
            raise

    def _watches(self, rules: Rules) -> bool:
        return self._watching

    def see(self, event: Event) -> None:
        if isinstance(event, RoundOpened):
            self._round = []
        self._round.append(event)
        self._unseen.append(event)

    def act(self, view: View) -> Choice:
        return self._ask(view)  # type: ignore[no-any-return]

    def bet(self, view: View) -> int:
        return self._ask(view)  # type: ignore[no-any-return]

    def show_the_rest(self) -> None:
        if self._process and self._unseen:
            self._ask(None)

    def _ask(self, view: View | None) -> Any:
        if not self._process:
            try:
                self._start()
            except BadInputError as error:
                raise BotDiedError(str(error)) from None
        events, self._unseen = self._unseen, []
        with suppress(OSError):  # it has died, as its answer will show
            self._pipe.send_bytes(pickle.dumps((events, view and replace(view, rules=None))))
        return self._answer(self._seconds)

    def _answer(self, seconds: float | None) -> Any:
        try:
            if not self._pipe.poll(seconds):
                self._stop()
                raise BotHungError(f"{self.name} gave no answer in {seconds:g} seconds.")
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise BotDiedError(f"{self.name} died, with {how_it_ended(self.close())}.") from None
        if isinstance(answer, FeltError):
            raise answer
        return answer

    def close(self) -> int | None:
        """Returns its exit code."""
        try:
            if self._process:
                self._pipe.close()
                self._process.join(_PARTING_SECONDS)
        finally:
            exit_code = self._stop()
        return exit_code

    def _stop(self) -> int | None:
        if not (process := self._process):
            return None
        self._process = None
        kill_group(process.pid)
        process.kill()
        process.join()
        self._pipe.close()
        return process.exitcode  # type: ignore[no-any-return]


class _Printed(io.BytesIO):
    """The beginning of what a bot has written to standard output."""

    def write(self, data: Any) -> int:
        super().write(data[: max(0, _KEPT_BYTES - self.tell())])
        return len(data)

    def take(self) -> str:
        text = self.getvalue().decode(errors="replace")
        self.seek(0)
        self.truncate()
        return text


def _serve(pipe: Connection, typed: str, rules: Rules, seed: int) -> None:
    _stand_apart(typed)
    try:
        bot = _loaded(typed, seed)
    except BadInputError as error:
        pipe.send(error)
        return
    pipe.send(bot._watches(rules))
    sys.stdout = io.TextIOWrapper(printed := _Printed(), "utf-8", "replace", write_through=True)
    while True:
        try:
            events, view = pipe.recv()
        except (EOFError, OSError):
            return
        answer = _reply(bot, events, view and replace(view, rules=rules))
        if not printed.closed and (text := printed.take()) and not isinstance(answer, FeltError):
            advice = "To print without a fault, add file=sys.stderr."
            answer = BotPrintedError(f"{printable(typed)} printed {shown(text.strip(), 60)}. {advice}")
        with suppress(OSError):
            pipe.send_bytes(pickle.dumps(answer))


def _stand_apart(typed: str) -> None:
    """It ends with its parent, and so does whatever it starts. It cannot write into the match's JSON."""

    def end() -> None:
        kill_group(os.getpid())
        os._exit(1)

    start_lightly()
    if sys.platform != "win32":
        os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    follow_parent(end)
    os.dup2(2, 1)
    sys.argv = [typed]  # and not the match's, which has the seed


def _loaded(typed: str, seed: int) -> Bot:
    random.seed(seed)
    with redirect_stdout(sys.stderr):
        bot = load_bot(typed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)
    return bot


def _reply(bot: Bot, events: list[Event], view: View | None) -> object:
    """Plain values, or the first error. A view with no actions asks for a bet."""
    errors = []
    for event in events:
        try:
            bot.see(event)
        except BotError as error:
            errors.append(error)
    if errors or view is None:
        return errors[0] if errors else None
    try:
        if not view.actions:
            return whole_chips(bot.bet(view))
        action, to = read_choice(bot.act(view))
    except FeltError as error:
        return error
    return "".join(action), to  # and not a member of some enum of the bot's own
