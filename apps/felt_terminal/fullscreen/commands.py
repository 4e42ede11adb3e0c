"""What a seat does at the table, one command at a time: on a key, as a queued fold, or as the demo."""

import asyncio
from collections.abc import Awaitable, Callable

from felt.base.errors import Code, unknown
from felt.client import FeltError, RefusedError
from felt.client.autoplay import Autoplay, advice_for
from felt.client.player import session_of
from felt.engine.interface.events import Event, Turn
from felt_terminal import typed_commands
from felt_terminal.sitting import Sitting


class Commands:
    """`note` is the latest thing to tell the player."""

    def __init__(self, sitting: Sitting) -> None:
        self.demo, self.note = sitting.request.demo, ""
        self.changed: Callable[[], object] = lambda: None
        self._player, self._seat, self._pace = sitting.player, sitting.seat, sitting.request.pace
        self._command: asyncio.Task[None] | None = None
        self._hint: asyncio.Task[None] | None = None
        self._asides: set[asyncio.Task[None]] = set()
        self._autoplay = Autoplay(self._pace, rounds=sitting.request.rounds, wanted=lambda: self.demo)

    @property
    def rounds(self) -> int | None:
        """How many the demo has still to play."""
        return self._autoplay.rounds

    @property
    def busy(self) -> bool:
        return self._command is not None and not self._command.done()

    @property
    def finished(self) -> bool:
        """Whether the demo has played its rounds, and the last of them is over."""
        return self._autoplay.is_done(self._player) or (self.rounds == 0 and self._seat.in_tournament)

    def tell(self, note: str) -> None:
        self.note = note
        self.changed()

    def see(self, event: Event) -> None:
        if self.rounds and event is self._seat.last_result:
            self._autoplay.rounds = self.rounds - 1

    def proceed(self) -> None:
        """Do whatever is due that needs no key."""
        player, turn = self._player, self._player.turn
        if self.busy or self.finished:
            return
        if self._command:
            self._command.result()  # a fault in the last command is not to be lost
        for task in [task for task in self._asides if task.done()]:
            self._asides.remove(task)
            task.result()
        if action := self._seat.queued_move():
            self.move(action)
        elif self.demo and (errand := self._autoplay.errand(player)):
            self._send(lambda: self._autoplay.run(errand, player))
        elif self.demo and turn:
            self._send(lambda: self._demo_move(turn))
        elif self.demo and player.can_ready:
            self._send(lambda: self._autoplay.act(player))

    def switch_demo(self) -> None:
        self.demo, self.note = not self.demo, ""

    def move(self, action: str, to: int | None = None) -> None:
        self._send(lambda: self._move(action, to))

    def stake(self, bet: int) -> None:
        self._send(lambda: self._stake(bet))

    def command(self, name: str) -> None:
        self._send(getattr(self._player, name))

    def take(self, action: str) -> None:
        """One of the seat's offers."""
        self._aside(lambda: self._seat.take(action))

    def obey(self, line: str, refused: Callable[[], object]) -> None:
        """A typed line."""

        async def send() -> None:
            try:
                if (typed := typed_commands.read_command(line)) is None:
                    raise unknown("command", line.removeprefix("/"), self._command_words())
                self.note = await typed_commands.obey(typed, self._seat, self._player)
            except FeltError:
                refused()
                raise

        self._aside(send)

    def _command_words(self) -> list[str]:
        return [command.words[0] for command in typed_commands.commands_for(self._seat, self._player)]

    def _aside(self, command: Callable[[], Awaitable[None]]) -> None:
        """It is no answer to the table's question, which therefore stays on the screen."""

        async def attempt() -> None:
            try:
                await command()
            except FeltError as error:
                self.note = str(error)
            self.changed()

        self._asides.add(asyncio.create_task(attempt()))

    def hint(self, turn: Turn) -> None:
        async def advise() -> None:
            advice = await advice_for(self._player, turn)
            if self._player.turn == turn:
                self.tell(advice.reason)

        if self._hint is None or self._hint.done():
            self._hint = asyncio.create_task(advise())

    def stop(self) -> None:
        self.changed = lambda: None
        for task in (self._command, self._hint, *self._asides):
            if task:
                task.cancel()

    def _send(self, command: Callable[[], Awaitable[None]]) -> None:
        async def attempt() -> None:
            try:
                await command()
            except FeltError as error:
                if self.rounds and not (isinstance(error, RefusedError) and error.code == Code.NOT_SEATED):
                    raise  # nobody is there to take over from a demo that is to end by itself
                self.note, self.demo = str(error), False

        self._command = asyncio.create_task(attempt())
        self._command.add_done_callback(lambda _: self.changed())

    async def _move(self, action: str, to: int | None) -> None:
        if not await self._player.move(action, to):
            self.note = "Too late: the clock moved for you."

    async def _stake(self, bet: int) -> None:
        if not await self._player.ready(bet):
            self.note = "Too late for this round."
        self._seat.last_bet = bet

    async def _demo_move(self, turn: Turn) -> None:
        advice = await advice_for(self._player, turn)
        self.tell(advice.reason)
        await asyncio.sleep(min(self._pace, turn.seconds / 2))  # for the reason to be read
        if self.demo and session_of(self._player).connection.view.turn == turn:
            await self._player.move(advice.action, advice.to)
