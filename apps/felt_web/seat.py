"""A browser at a table, seated or watching."""

import asyncio
from contextlib import AsyncExitStack, nullcontext, suppress

from felt.base.errors import Code, RefusedError, unknown
from felt.base.names import fold_name
from felt.client import FeltError, Player
from felt.client.autoplay import Autoplay, advice_for
from felt.client.player import session_of
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Turn
from felt.engine.menu import rules_of_table
from felt.presentation.displays import in_words
from felt.presentation.seat import SeatController
from felt_web.room_client import RoomClient
from felt_web.visitor import Message, Visitor

_PATIENCE_SECONDS = 2  # before an outage is told
_PARKED_SECONDS = 120
_DEMO_PACE = 1.2


async def attend_table(visitor: Visitor, first: Message, room: RoomClient) -> None:
    await _check_request(first, room)
    async with AsyncExitStack() as stack:
        player = await _enter(stack, visitor, first, room)
        if _is_elsewhere(player, first) and not session_of(player).in_a_round:
            await stack.aclose()
            player = await _enter(stack, visitor, first, room)
        if parked := room.parked.pop(fold_name(player.name or ""), None):
            parked.cancel()
        try:
            seat = _Seat(visitor, player, room)
            if _is_elsewhere(player, first):
                seat.say(FeltError("You are still in a round here. Leave this table to sit at another."))
            await seat.run()
        finally:
            if player.name and not session_of(player).closed:
                room.parked[fold_name(player.name)] = room.spawn(_park(player, stack.pop_all(), room))


async def _check_request(first: Message, room: RoomClient) -> None:
    """Before joining, because that would take over whatever seat the name holds, and then give it up."""
    if first.do != "sit" or first.resume:
        return
    known = {listing.table for listing in room.tables}
    if first.table not in (None, *known) or first.rules not in (None, *room.rules):
        await room.refresh(at_once=True)
    tables = [listing.table for listing in room.tables]
    if room.trouble is None and first.table not in (None, *tables):
        raise RefusedError(Code.NO_SUCH_TABLE, str(unknown("table", first.table or "", tables)))
    if room.trouble is None and first.rules not in (None, *room.rules):
        raise RefusedError(Code.NO_SUCH_TABLE, str(unknown("rule set", first.rules or "", room.rules)))


async def _enter(stack: AsyncExitStack, visitor: Visitor, first: Message, room: RoomClient) -> Player:
    limits, address = room.limits, visitor.address
    limits.count_join(address)
    visit = room.watch(first.table or "", first.code) if first.do == "watch" else room.join(first)
    may_be_new = first.do == "sit" and not first.resume
    with limits.guess(address), limits.new_name(address, first.name) if may_be_new else nullcontext():
        return await stack.enter_async_context(visit)


def _is_elsewhere(player: Player, first: Message) -> bool:
    """A name holds one seat, so asking for another table first resumes the old one."""
    asked = first.table not in (None, player.table) or first.rules not in (None, rules_of_table(player.table))
    return player.resumed and (asked or first.new_table)


async def _park(player: Player, stack: AsyncExitStack, room: RoomClient) -> None:
    """Keep the seat for a reload or a dropped connection; but a closed tab should not hold up the others."""
    async with stack:
        try:
            await asyncio.sleep(_PARKED_SECONDS)
        except asyncio.CancelledError:  # the browser is back, or the gateway is stopping
            session_of(player).keep_seat()
            raise
        if room.parked.get(name := fold_name(player.name or "")) is asyncio.current_task():
            del room.parked[name]
        if SeatController(player).in_tournament:
            session_of(player).keep_seat()


class _Seat:
    def __init__(self, visitor: Visitor, player: Player, room: RoomClient) -> None:
        self._visitor, self._player, self._room = visitor, player, room
        self._seat = SeatController(player)
        self._now = asyncio.get_running_loop().time
        self._turn_began = 0.0
        self._advice: dict[str, object] | None = None
        self._notice: tuple[int, str] = (0, "")
        self._demo = self._gone = False
        self._changed = asyncio.Event()
        self._commands: asyncio.Queue[Message] = asyncio.Queue(8)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for job in (self._follow, self._obey, self._play_unasked, self._refresh_each_second):
                group.create_task(job())
            while True:
                # A command can wait long on a room that is down, and meanwhile the socket must still be read.
                message = await self._visitor.receive()
                with suppress(asyncio.QueueFull):
                    self._commands.put_nowait(message)

    def _redraw(self) -> None:
        self._visitor.show(self._state)
        self._changed.set()

    def _state(self) -> dict[str, object]:
        player, seat, scene = self._player, self._seat, self._seat.scene
        turn = None if scene.turn is None else seat.last_turn
        return {
            "show": "table",
            "table": player.table,
            "rules": rules_of_table(player.table),
            "about": f"{player.rules.stakes().capitalize()}. {in_words(player.rules)}",
            "me": None if self._gone else player.seat,
            "finished": seat.placed,
            "mark": seat.painter.proofs.mark,
            "alarm": seat.painter.proofs.alarm,
            "parting": seat.parting,
            "name": player.name,
            "scene": scene,
            "log": list(seat.painter.log)[-40:],
            "clock": turn
            and {
                "turn": turn.seq,
                "seconds": turn.seconds,
                "left": round(self._turn_began + turn.seconds - self._now()),
            },
            "ask": self._ask(),
            "may": seat.options(),
            "fold_queued": seat.fold_queued,
            "advice": self._advice,
            "demo": self._demo,
            "notice": self._notice,
            "trouble": session_of(player).outage(_PATIENCE_SECONDS),
        }

    def _ask(self) -> dict[str, object] | None:
        if (prompt := self._seat.prompt()) is None or self._seat.queued_move():
            return None
        turn = self._player.turn
        occasion = {"round": self._player.round, "turn": turn and turn.seq}
        return {"kind": type(prompt).__name__.lower(), **occasion, **vars(prompt)}

    async def _follow(self) -> None:
        async for event in self._player:
            self._seat.see(event)
            if isinstance(event, Turn):
                self._turn_began = self._now()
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
            try:
                await self._do(message)
            except FeltError as error:
                self.say(error)
            self._redraw()

    def say(self, error: FeltError) -> None:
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
                await player.buy()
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

    async def _invite(self) -> None:
        try:
            await self._room.invite_bot(self._player.table, session_of(self._player).opening.code)
        except FeltError as error:
            self.say(error)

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
                self.say(error)
