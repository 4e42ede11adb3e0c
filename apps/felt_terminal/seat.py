"""A person at a table: prompts go out, and what they type becomes commands."""

import asyncio
import re
from dataclasses import dataclass

from felt.base.errors import Code
from felt.client import FeltError, Player, RefusedError
from felt.client.autoplay import advice_for
from felt.client.keyring import Keyring
from felt.client.room_keys import RoomKeys
from felt.engine.interface.events import Dealt, Event, Turn
from felt.games.poker.sight import sight_of
from felt_terminal import turns
from felt_terminal.arrival import Venue
from felt_terminal.chips import Rack
from felt_terminal.commentary import Commentary
from felt_terminal.guests import Guests
from felt_terminal.keyboard import Keyboard
from felt_terminal.moving import Ticket
from felt_terminal.screen import Screen

_QUIT = ("q", "quit", "exit", "leave")
_HELP = ("?", "hint", "help")
_READY = ("", "y", "yes", "ready", "bet")
_FOLD = ("f", "fold")
_AMOUNT = re.compile(r"(?:(bet|ready|buy)\s*)?(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})?", re.ASCII)
_SWAP = re.compile(r"swap (\d{1,3})(?: (?:for )?(\d{1,3}))?", re.ASCII)
_ANY_TIME = (
    "bot invites a house bot, chips shows your stack, swap 100 makes change, "
    "link lets you continue on another device, and q quits"
)


@dataclass(frozen=True)
class Manner:
    pace: float  # of the bots that this person invites
    confirm_folds: bool


class Seat:
    def __init__(
        self,
        player: Player,
        screen: Screen,
        keyboard: Keyboard,
        commentary: Commentary,
        manner: Manner,
        keyring: Keyring,
        venue: Venue,
    ) -> None:
        self._player, self._screen, self._keyboard, self._commentary = player, screen, keyboard, commentary
        self._manner, self._keyring, self._venue = manner, keyring, venue
        self._bet = player.rules.bet_limits()[0]
        self._asked: tuple[int, int] | None = None  # the round and turn
        self._fold_in_round = self._fold_to_confirm = 0
        self._rack = Rack()
        self._guests = Guests(player, keyring, manner.pace, screen.say)

    async def play(self) -> None:
        """Until the person quits, the input ends or the seat is gone."""
        event = asyncio.ensure_future(anext(self._player, None))
        line: asyncio.Task[str | None] | None = None
        try:
            while True:
                await asyncio.sleep(0)  # lets an event that has arrived be taken
                # Piped lines are answers in order, so one is taken only when there is a question.
                listening = (not event.done() and await self._prompt()) or self._keyboard.interactive
                line = line or (asyncio.create_task(self._keyboard.line()) if listening else None)
                awaited: list[asyncio.Future[Event | None] | asyncio.Task[str | None]] = [event]
                await asyncio.wait(
                    [*awaited, line] if line and listening else awaited, return_when=asyncio.FIRST_COMPLETED
                )
                if event.done():
                    if (news := event.result()) is None:
                        return
                    self._tell(news)
                    event = asyncio.ensure_future(anext(self._player, None))
                elif line:
                    typed, line = line.result(), None
                    if typed is None or typed.lower() in _QUIT:
                        return
                    await self._obey(" ".join(typed.lower().split()))
        finally:
            for task in (event, line):
                if task:
                    task.cancel()
            await self._guests.see_off()

    def _tell(self, event: Event) -> None:
        self._commentary.tell(event, self._player.verdicts_at(event))
        if isinstance(event, Dealt) and all(hand.seat != self._player.seat for hand in event.hands):
            self._screen.say("You sit this round out.", "yellow")
        if isinstance(event, Turn) and event.seat != self._player.seat and self._player._up_to_date:
            self._commentary.waiting_for(event)

    async def _prompt(self) -> bool:
        """Ask whatever is to be asked, once. Returns whether there is a question."""
        player, turn = self._player, self._player.turn
        if turn and self._fold_in_round == player.round and "fold" in turn.actions:
            await player.move("check" if "check" in turn.actions else "fold")
            return False
        if not (turn or player.can_ready or self._awaits_company()):
            return False
        if self._asked != (occasion := (player.round, turn.seq if turn else -player.can_ready)):
            self._asked = occasion
            for line in turns.question(player, turn) if turn else [self._between_rounds()]:
                self._screen.say(line)
        return True

    def _awaits_company(self) -> bool:
        """Whether a person at a terminal is ready, but the deal needs more players than are seated."""
        player, view = self._player, self._player._connection.view
        short = player.rules.tournament_pause() or view.seated < player.rules.min_players
        return bool(self._keyboard.interactive and short and view.ready and not (view.dealt or view.auto))

    def _between_rounds(self) -> str:
        player, (least, most) = self._player, self._player.rules.bet_limits()
        start = ", start to begin with those who are here" if player.rules.tournament_pause() else ""
        if not player.can_ready:
            return f"Waiting for company. Type bot to invite a house bot{start}, or q to quit."
        if player.chips < (least or min(1, player.rules.buy_in_limits()[0])):
            return f"You have {player.chips:,} chips, too few to play. Type buy for more, or q to quit."
        if not most:
            return f"Ready? Press Enter to play{start}, bot to invite a house bot, or q to quit."
        self._bet = max(least, min(self._bet, most, player.chips))
        span = f"{least:,} to {min(most, player.chips):,} (Enter bets {self._bet:,})"
        return f"You have {player.chips:,} chips. Bet {span}, ? for more, or q to quit."

    async def _obey(self, typed: str) -> None:
        self._asked = None
        try:
            if await self._any_time(typed):
                return
            if turn := self._player.turn:
                await self._move(typed, turn)
            elif self._player.can_ready:
                await self._stake(typed)
            elif typed in _FOLD and self._player.hole_cards:
                self._fold_in_round = self._player.round
                self._screen.say("You will check while that is free, and else fold.")
            else:
                self._screen.say(f"Nothing is asked of you just now; {_ANY_TIME}.")
        except FeltError as error:
            if isinstance(error, RefusedError) and error.code == Code.REPLACED:
                raise
            self._screen.say(str(error))

    async def _any_time(self, typed: str) -> bool:
        player, swap = self._player, _SWAP.fullmatch(typed)
        if typed == "start":
            await player.start()
            if player._connection.view.can_ready:
                await player.ready()
        elif typed in ("bot", "invite"):
            self._guests.invite()
        elif typed in ("link", "e"):
            ticket = await Ticket.of(RoomKeys(self._keyring, player.name or ""), self._venue)
            for line in (*ticket.advice, ticket.link, *ticket.qr):
                self._screen.say(line)
        elif typed == "chips" or swap:
            self._rack.hold(turns.stacks(player, sight_of(player.events)).get(player.seat or 0, 0))
            if swap and not self._rack.swap(int(swap[1]), int(swap[2] or 0)):
                self._screen.say("You have no such chips to swap; they are worth 1, 5, 25, 100 and 500.")
            self._screen.say(f"Your chips: {self._rack}.")
        else:
            return False
        return True

    async def _move(self, typed: str, turn: Turn) -> None:
        confirmed = self._fold_to_confirm == turn.seq and typed in (*_FOLD, "y", "yes")
        move, self._fold_to_confirm = ("fold", None) if confirmed else turns.read_move(typed, turn), 0
        free = "check" in turn.actions
        if typed in _HELP:
            self._screen.say((await advice_for(self._player, turn)).reason)
        elif move is None:
            self._screen.say("That is not one of your moves.")
        elif move[0] == "fold" and not confirmed and (free or self._manner.confirm_folds):
            self._fold_to_confirm, self._asked = turn.seq, (self._player.round, turn.seq)
            self._screen.say(f"{'Checking is free. ' * free}Really fold? Type y, or another move.")
        elif not await self._player.move(*move):
            self._screen.say("Too late: the clock moved for you.")

    async def _stake(self, typed: str) -> None:
        if (match := _AMOUNT.fullmatch("" if typed in _READY else typed)) is None:
            bet = (
                "Type a whole number of chips to bet"
                if self._player.rules.bet_limits()[1]
                else "Press Enter to play"
            )
            self._screen.say(f"{bet}. Besides, buy brings chips from the bank, {_ANY_TIME}.")
            return
        amount = int(match[2].replace(",", "")) if match[2] else None
        if match[1] == "buy":
            await self._player.buy(amount)
        elif await self._player.ready(chosen := self._bet if amount is None else amount):
            self._bet = chosen
        else:
            self._screen.say("Too late for this round; you are in the next.")
