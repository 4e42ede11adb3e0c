"""A browser at a table, seated or watching: what it is shown, and what its clicks do."""

import asyncio
import time
from contextlib import suppress

from felt.client import FeltError, Player, RefusedError
from felt.client.autoplay import Autoplay, advice_for
from felt.client.player import session_of
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Turn
from felt.engine.menu import rules_of_table
from felt.presentation.clock import Clock
from felt.presentation.displays import in_words
from felt.presentation.seat import SeatController
from felt.presentation.table_form import read_field
from felt_web.room_client import RoomClient
from felt_web.visitor import Message, Visitor

_PATIENCE_SECONDS = 2  # before an outage is told
_DEMO_PACE = 1.2
_REMARKS_SENT = 20  # the page keeps the earlier ones


class Seat:
    def __init__(self, visitor: Visitor, player: Player, room: RoomClient) -> None:
        self._visitor, self._player, self._room = visitor, player, room
        self._seat = SeatController(player)
        self._clock = Clock(self._seat, session_of(player).welcome.head, time.monotonic, time.time)
        self._choices = self._current_choices()
        self._advice: dict[str, object] | None = None
        self._notice: tuple[int, str] = (0, "")
        self._unsaid: tuple[int, str] = (0, "")  # a line of chat that was refused, for the page to give back
        self._demo = self._gone = False
        self._changed, self._caught_up = asyncio.Event(), asyncio.Event()
        self._commands: asyncio.Queue[Message] = asyncio.Queue(8)
        self._lines: asyncio.Queue[Message] = asyncio.Queue(8)  # apart, so that talk crowds out no move

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for job in (self._follow, self._obey, self._talk, self._play_unasked, self._refresh_each_second):
                group.create_task(job())
            while True:
                # A command can wait long on a room that is down, and meanwhile the socket must still be read.
                message = await self._visitor.receive()
                with suppress(asyncio.QueueFull):
                    (self._lines if message.do == "say" else self._commands).put_nowait(message)

    def _redraw(self) -> None:
        self._visitor.show(self._state)
        self._changed.set()
        self._caught_up.set()

    def _state(self) -> dict[str, object]:
        player, seat, scene = self._player, self._seat, self._seat.scene
        self._clock.correct(session_of(player).welcome)
        # While an event waits to be taken a player has no turn, and the buttons must not blink out for that.
        if session_of(player).up_to_date:
            self._choices = self._current_choices()
        left, (least, most) = self._clock.seconds, player.rules.buy_in_limits()
        return {
            "show": "table",
            "table": player.table,
            "rules": rules_of_table(player.table),
            "about": f"{player.rules.stakes().capitalize()}. {in_words(player.rules)}",
            "opener": player.opener,
            "private": player.private,
            "buy_in": {"least": least, "most": most} if most and least < most else None,
            "me": None if self._gone else player.seat,
            "finished": seat.placed,
            "mark": seat.painter.proofs.mark,
            "alarm": seat.painter.proofs.alarm,
            "parting": seat.parting,
            "name": player.name,
            "scene": scene,
            "log": list(seat.painter.log)[-40:],
            "chat": seat.chat[-_REMARKS_SENT:] if player.rules.chat else None,
            "unsaid": self._unsaid,
            "clock": None if left is None else {"seconds": self._clock.length, "left": left},
            "waiting_for": seat.waiting_for(),
            "standing": seat.standing(),
            "needs_company": seat.short_of_players,
            **self._choices,
            "fold_queued": seat.fold_queued,
            "advice": self._advice,
            "demo": self._demo,
            "notice": self._notice,
            "trouble": session_of(player).outage(_PATIENCE_SECONDS),
        }

    def _current_choices(self) -> dict[str, object]:
        return {"ask": self._ask(), "may": self._seat.options(), "offers": self._seat.offers()}

    def _ask(self) -> dict[str, object] | None:
        if (prompt := self._seat.prompt()) is None or self._seat.queued_move():
            return None
        turn = self._player.turn
        occasion = {"round": self._player.round, "turn": turn and turn.seq}
        return {"kind": type(prompt).__name__.lower(), **occasion, **vars(prompt)}

    async def _follow(self) -> None:
        async for event in self._player:
            self._seat.see(event)
            self._clock.see(event)
            is_own_turn = isinstance(event, Turn) and event.seat == self._player.seat
            if (is_own_turn or isinstance(event, RoundOpened)) and not self._demo:
                self._advice = None
            if session_of(self._player).up_to_date:
                self._redraw()
        self._gone = True
        self._redraw()

    async def _refresh_each_second(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._visitor.show(self._state)

    async def _obey(self) -> None:
        while True:
            message = await self._commands.get()
            # A click is judged against the table as it is, so a line of chat on its way must be taken first.
            while not (session_of(self._player).up_to_date or self._gone):
                self._caught_up.clear()
                await self._caught_up.wait()
            try:
                await self._do(message)
            except FeltError as error:
                self.warn(error)
            self._redraw()

    async def _talk(self) -> None:
        while True:
            text = (await self._lines.get()).text
            try:
                await self._player.say(text)
            except FeltError as error:
                self._unsaid = self._unsaid[0] + 1, text
                self.warn(error)

    def warn(self, error: FeltError) -> None:
        self._notice = self._notice[0] + 1, str(error)
        self._redraw()

    async def _do(self, message: Message) -> None:
        """A click names the turn or round that it was made for, so a late one cannot play the next."""
        player, turn = self._player, self._player.turn
        match message.do:
            case "move" if turn and turn.seq == message.turn:
                self._advice = None
                await player.move(message.action, message.amount)
            case "ready" if player.can_ready and player.round == message.round:
                await player.ready(message.amount)
            case "hint" if turn:
                self._advice = vars(await advice_for(player, turn))
            case "fold":
                self._seat.queue_fold(message.on)
            case "buy":
                await player.buy(message.amount)
            case "take" if self._is_on_offer(message):
                await self._seat.take(message.action)
            case "blinds":
                await player.set_blinds(*read_field("blinds", message.text))
            case "remove":
                await player.remove(message.name)
            case "start":
                await player.start()
            case "leave":
                await player.leave()
                self._gone = True
            case "demo":
                self._demo, self._advice = message.on, None
            case "invite":
                self._room.limits.count_join(self._visitor.address)
                self._room.spawn(self._invite())

    def _is_on_offer(self, click: Message) -> bool:
        """If not, the click is the second of two or has come too late, and is no cause for a warning."""
        offered = any(offer.action == click.action for offer in self._seat.offers())
        return offered and (click.action != "show" or click.round == self._seat.scene.round)

    async def _invite(self) -> None:
        try:
            await self._room.invite_bot(self._player.table, session_of(self._player).opening.code)
        except FeltError as error:
            is_refusal = isinstance(error, RefusedError)  # whose "you" is the bot
            self.warn(FeltError(f"The house bot was refused: “{error}”") if is_refusal else error)

    async def _play_unasked(self) -> None:
        """The queued fold, and the demo."""

        def explain(reason: str) -> None:
            self._advice = {"reason": reason}

        autoplay = Autoplay(_DEMO_PACE, say=explain, wanted=lambda: self._demo)
        while await self._changed.wait():
            self._changed.clear()
            try:
                if action := self._seat.queued_move():
                    await self._player.move(action)
                elif self._demo:
                    await autoplay.act(self._player)
            except FeltError as error:
                self._demo = False
                self.warn(error)
