"""A browser at a table, seated or watching: what its clicks do, and when it is shown the table anew."""

import asyncio
from contextlib import suppress

from felt.client import FeltError, Player, RefusedError
from felt.client.autoplay import Autoplay, advice_for
from felt.client.player import session_of
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Turn
from felt.presentation.standings import table_number
from felt.presentation.table_form import read_field
from felt_web.recap import missed_events
from felt_web.room_client import RoomClient
from felt_web.table_state import TableState
from felt_web.visitor import Message, Visitor

_DEMO_PACE = 2  # long enough to read its reason


class Seat:
    def __init__(self, visitor: Visitor, first: Message, player: Player, room: RoomClient) -> None:
        self._visitor, self._first, self._player, self._room = visitor, first, player, room
        self._shown = TableState(player, player.name or first.name)
        self._shown.demo = first.on and player.resumed
        self._changed, self._caught_up = asyncio.Event(), asyncio.Event()
        self._commands: asyncio.Queue[Message] = asyncio.Queue(8)
        self._lines: asyncio.Queue[Message] = asyncio.Queue(8)  # apart, so that talk crowds out no move

    async def run(self) -> None:
        self._shown.catch_up(await missed_events(self._player, self._first.since))
        async with asyncio.TaskGroup() as group:
            for job in (self._follow, self._obey, self._talk, self._play_unasked, self._refresh_each_second):
                group.create_task(job())
            group.create_task(self._shown.tournament.follow(self._redraw))
            group.create_task(self._follow_bank())
            while True:
                # A command can wait long on a room that is down, and meanwhile the socket must still be read.
                message = await self._visitor.receive()
                with suppress(asyncio.QueueFull):
                    (self._lines if message.do == "say" else self._commands).put_nowait(message)

    def _redraw(self) -> None:
        self._visitor.show(self._shown.frame)
        self._changed.set()
        self._caught_up.set()

    def tell(self, words: str) -> None:
        """With the next frame."""
        self._shown.notice = self._shown.notice[0] + 1, words

    def _warn(self, words: object) -> None:
        self.tell(str(words))
        self._redraw()

    async def _follow(self) -> None:
        player, shown, table = self._player, self._shown, self._player.table
        async for event in player:
            if player.table != table:
                table = player.table
                shown.change_tables()
                if player.seat is not None:
                    self.tell(f"You have been moved to table {table_number(table)}.")
            shown.see(event)
            if isinstance(event, RoundOpened) or (isinstance(event, Turn) and event.seat == player.seat):
                shown.advice = None
            if session_of(player).up_to_date:
                self._redraw()
        shown.gone = True
        self._redraw()

    async def _follow_bank(self) -> None:
        bank = self._shown.bank

        def changed(gain: int) -> None:
            if gain and not self._shown.gone and self._shown.seat.place:  # or it is their stack, or a prize
                self.tell(f"Your bank account has gained {gain:,} chips, and holds {bank.chips:,}.")
            self._redraw()

        await bank.follow(self._first, self._visitor.address, self._player, self._room, changed)

    async def _refresh_each_second(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._visitor.show(self._shown.frame)

    async def _obey(self) -> None:
        while True:
            message = await self._commands.get()
            # A click is judged against the table as it is, so a line of chat on its way must be taken first.
            while not (session_of(self._player).up_to_date or self._shown.gone):
                self._caught_up.clear()
                await self._caught_up.wait()
            try:
                await self._do(message)
            except FeltError as error:
                self._warn(error)
            self._redraw()

    async def _talk(self) -> None:
        while True:
            text = (await self._lines.get()).text
            try:
                await self._player.say(text)
            except FeltError as error:
                self._shown.unsaid = self._shown.unsaid[0] + 1, text
                self._warn(error)

    async def _do(self, message: Message) -> None:
        """A click names the turn or round that it was made for, so a late one cannot play the next."""
        player, turn = self._player, self._player.turn
        match message.do:
            case "move" if turn and turn.seq == message.turn:
                self._shown.advice = None
                await player.move(message.action, message.amount)
            case "ready" if player.can_ready and player.round == message.round:
                await player.ready(message.amount)
            case "hint" if turn:
                self._shown.advice = vars(await advice_for(player, turn))
            case "ahead":
                self._shown.seat.ahead.choose(message.action, message.turn)
            case "buy":
                await player.buy(message.amount)
                self._shown.bank.ask_again()
            case "take" if self._is_on_offer(message):
                await self._shown.seat.take(message.action)
            case "blinds":
                await player.set_blinds(*read_field("blinds", message.text))
            case "remove":
                await player.remove(message.name)
            case "start":
                await player.start()
            case "call_off":
                await player.call_off(message.text)
            case "leave":
                await player.leave()
                # Elsewhere the seat goes with the round, whose end its player should see.
                self._shown.gone |= self._shown.seat.in_tournament and not self._shown.seat.gathering
            case "demo":
                self._shown.demo, self._shown.advice = message.on, None
            case "invite":
                self._room.limits.count_join(self._visitor.address)
                self._room.spawn(self._invite())

    def _is_on_offer(self, click: Message) -> bool:
        """If not, the click is the second of two or has come too late, and is no cause for a warning."""
        offered = any(offer.action == click.action for offer in self._shown.seat.offers())
        return offered and (click.action != "show" or click.round == self._shown.seat.scene.round)

    async def _invite(self) -> None:
        try:
            await self._room.invite_bot(self._player.table, session_of(self._player).opening.code)
        except FeltError as error:
            is_refusal = isinstance(error, RefusedError)  # whose "you" is the bot
            self._warn(f"The house bot was refused: “{error}”" if is_refusal else error)

    async def _play_unasked(self) -> None:
        """A move that was chosen ahead, and the demo."""

        def explain(reason: str) -> None:
            self._shown.advice = {"reason": reason}

        autoplay = Autoplay(_DEMO_PACE, say=explain, wanted=lambda: self._shown.demo)
        while await self._changed.wait():
            self._changed.clear()
            try:
                if action := self._shown.seat.queued_move():
                    await self._player.move(action)
                elif self._shown.demo:
                    await autoplay.act(self._player)
            except FeltError as error:
                self._shown.seat.ahead.chosen = ""
                self._warn(f"{error} The demo has stopped." if self._shown.demo else error)
                self._shown.demo = False
