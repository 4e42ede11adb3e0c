"""A person at a table, in plain lines: prompts go out, and what they type becomes commands."""

import asyncio
import re
from contextlib import AbstractAsyncContextManager

from felt.base.errors import Code
from felt.client import FeltError, RefusedError
from felt.client.autoplay import Autoplay, advice_for
from felt.client.player import session_of
from felt.client.room_keys import RoomKeys
from felt.engine.events import Joined
from felt.engine.interface.display import Move, Question
from felt.engine.interface.events import Dealt, Event, Turn
from felt.engine.player_events import MayShow, SatIn, SatOut
from felt.engine.tournament.events import Hold
from felt.presentation.displays import is_cash_game
from felt.presentation.painter import is_live
from felt.presentation.seat import Broke, Stake
from felt_terminal import turns, typed_commands
from felt_terminal.arrival import Venue
from felt_terminal.chips import Rack
from felt_terminal.commentary import Commentary
from felt_terminal.device_link import DeviceLink
from felt_terminal.keyboard import Keyboard
from felt_terminal.screen import Screen
from felt_terminal.sitting import STILL_SEATED, Sitting
from felt_terminal.standings import print_standings

_QUIT = ("q", "quit", "exit", "leave")
_HINT = ("?", "hint")
_INVITE = ("bot", "invite")
_STANDINGS = ("standings", "t")
_READY = ("", "y", "yes", "ready", "bet")
_FOLD = ("f", "fold")
_AMOUNT = re.compile(r"(?:(bet|ready|buy)\s*)?(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})?", re.ASCII)
_SWAP = re.compile(r"swap (\d{1,3})(?: (?:for )?(\d{1,3}))?", re.ASCII)
_ANY_TIME = (
    "bot invites a house bot, chips shows your stack, swap 100 makes change, "
    "link lets you continue on another device, help lists every command, and q quits"
)
_OWN_COMMANDS = {
    "?": "on your turn, get a hint",
    "bot": "invite a house bot",
    "chips": "show your stack as chips; swap 100 makes change",
    "share": "show the link that brings friends to this table",
    "link": "continue on another device",
    "q": "leave the table",
}


class PlainSeat:
    def __init__(self, sitting: Sitting, screen: Screen, keyboard: Keyboard, venue: Venue) -> None:
        self._sitting, self._screen, self._keyboard, self._venue = sitting, screen, keyboard, venue
        self._player, self._seat = sitting.player, sitting.seat
        self._commentary = Commentary(screen, self._player.rules.game, self._player.name)
        self._commentary.muting = self._seat.muting
        self._asked: tuple[str, int, int] | None = None  # the table, round and turn
        self._doubted: tuple[int, Move] | None = None  # the turn, and the move that awaits a yes
        self._rack = Rack()
        self._talks = False  # and so may be in the middle of a line when a turn comes
        self._standing_changed = False

    async def announce_own_table(self) -> None:
        if self._player.resumed:
            self._screen.say(STILL_SEATED)
            return
        await self._share(qr=False)
        what = "tournament" if self._player.tournament else "table"
        self._screen.say(f"This {what} is yours to pause and run; help lists the commands.")

    def telling_standings(self) -> AbstractAsyncContextManager[None]:
        return self._sitting.standings.kept_fresh(self._commentary.tell_standings)

    async def play_demo(self) -> None:
        pace, rounds = self._sitting.request.pace, self._sitting.request.rounds
        await Autoplay(pace, rounds=rounds, see=self._see, say=self._screen.say).play(self._player)

    async def play(self) -> None:
        """Until the person quits, the input ends or the seat is gone."""
        event = asyncio.ensure_future(anext(self._player, None))
        line: asyncio.Task[str | None] | None = None
        try:
            while True:
                await asyncio.sleep(0)  # lets an event that has arrived be taken
                is_asked = not event.done() and await self._prompt()
                line = line or asyncio.create_task(self._keyboard.line())
                # Piped lines are answers in order, so one is kept until there is a question.
                is_kept = line.done() and not (is_asked or self._needs_no_question(line.result()))
                awaited = (event,) if is_kept else (event, line)
                was_read = line.done()
                await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
                if event.done():
                    if (news := event.result()) is None:
                        return
                    self._tell(news)
                    event = asyncio.ensure_future(anext(self._player, None))
                elif was_read:
                    typed, line = line.result(), None
                    if typed is None or typed.lower() in _QUIT:
                        return
                    await self._obey(typed)
        finally:
            event.cancel()
            if line:
                line.cancel()

    def _needs_no_question(self, line: str | None) -> bool:
        player, place = self._player, self._seat.place
        if self._keyboard.interactive:
            return True
        if not session_of(player).up_to_date:
            return False
        if line is None or line.lower() in _QUIT:
            # No question is on its way to one who sits out, or is between hands where they are not confirmed.
            is_idle = is_cash_game(player.rules) and not (place and is_live(place, self._seat.scene))
            return is_idle or bool(place and place.out) or self._seat.held is Hold.GATHERING
        if line.lower() == "start" and self._seat.is_directed:
            return True  # no question comes before the start
        if typed := typed_commands.read_command(line):
            return typed_commands.is_timely(typed, self._seat, player)
        return line.lower() in (*_INVITE, "help", "share", *_STANDINGS)

    def _see(self, event: Event) -> None:
        self._seat.see(event)
        self._sitting.standings.see(event)
        self._commentary.tell_live(event, self._player)

    def _tell(self, event: Event) -> None:
        self._see(event)
        me = self._player.seat
        if isinstance(event, Dealt) and all(hand.seat != me for hand in event.hands):
            self._screen.say("You sit this round out.", "yellow")
            self._standing_changed = True
        if isinstance(event, Joined | SatOut | SatIn) and event.seat == me:
            self._standing_changed = True
        if isinstance(event, MayShow) and me in event.seats:
            self._screen.say("Type show to show your hand.", "yellow")
        if isinstance(event, Turn) and event.seat == me and self._talks:
            self._screen.ring()
        if isinstance(event, Turn) and event.seat != me and session_of(self._player).up_to_date:
            self._commentary.waiting_for(event)

    async def _prompt(self) -> bool:
        """Ask whatever is to be asked, once. Returns whether there is a question."""
        player, turn = self._player, self._player.turn
        if action := self._seat.queued_move():
            await player.move(action)
            return False
        if self._standing_changed and session_of(player).up_to_date:
            self._standing_changed = False
            self._tell_standing()
        if not (lines := self._question()):
            return False
        if self._asked != (occasion := (player.table, player.round, turn.seq if turn else -player.can_ready)):
            self._asked = occasion
            for line in lines:
                self._screen.say(line)
        return True

    def _tell_standing(self) -> None:
        ways_in = {"sit_in": "sit in to play again", "post": "post to pay a blind and be dealt in at once"}
        ways = [ways_in[offer.action] for offer in self._seat.offers() if offer.action in ways_in]
        if ways:
            self._screen.say(f"{self._seat.standing()} Type {', or '.join(ways)}.".lstrip(), "yellow")

    def _question(self) -> list[str]:
        seat = self._seat
        start = ", start to begin with those who are here" if seat.gathering else ""
        match seat.prompt():
            case Question() as question:
                can_stall = any(offer.action == "more_time" for offer in seat.offers())
                return turns.lines(question, ["more time (time)"] if can_stall else [])
            case Broke(words, offers):
                choices = "".join(f"{offer.action} to {offer.label.lower()}, or " for offer in offers)
                return [f"{words} Type {choices}q to quit."]
            case Stake(most=0):
                return [f"Ready? Press Enter to play{start}, bot to invite a house bot, or q to quit."]
            case Stake(least, most, suggested):
                span = f"{least:,} to {most:,} (Enter bets {suggested:,})"
                return [f"You have {self._player.chips:,} chips. Bet {span}, ? for more, or q to quit."]
        place = seat.place
        if seat.is_directed:
            can = ["start to begin now"] if seat.options().start else []
            choices = ", ".join([*can, "bot to invite a house bot", "standings to see who has entered"])
            is_asked = place and seat.gathering and self._keyboard.interactive
            return (
                [f"Waiting for more players. Type {choices}, or q to leave with a refund."]
                if is_asked
                else []
            )
        is_ready = place and (place.ready or (is_cash_game(self._player.rules) and not place.out))
        awaits_company = is_ready and (seat.gathering or seat.short_of_players)
        if awaits_company and self._keyboard.interactive:
            return [f"Waiting for company. Type bot to invite a house bot{start}, or q to quit."]
        return []

    async def _obey(self, line: str) -> None:
        self._asked, prompt = None, self._seat.prompt()
        typed, command = " ".join(line.lower().split()), typed_commands.read_command(line)
        is_chat = bool(command and command.command.action == "say")
        self._talks |= is_chat
        try:
            # A game's moves come first, whatever they are called; but chat is never one.
            is_move = not is_chat and isinstance(prompt, Question) and turns.read_move(typed, prompt)
            if command and not is_move:
                if answer := await typed_commands.obey(command, self._seat, self._player):
                    self._screen.say(answer)
                return
            if not is_move and await self._any_time(typed):
                return
            if isinstance(prompt, Question) and (turn := self._player.turn):
                await self._move(typed, turn, prompt)
            elif prompt and self._player.can_ready:
                await self._stake(typed, prompt.suggested if isinstance(prompt, Stake) else None)
            elif typed in _FOLD and self._seat.options().fold_ahead:
                self._seat.queue_fold(True)
                self._screen.say("You will check while that is free, and else fold.")
            elif not prompt:  # one that there is will be asked again
                self._screen.say(f"Nothing is asked of you just now; {_ANY_TIME}.")
        except FeltError as error:
            if isinstance(error, RefusedError) and error.code == Code.REPLACED:
                raise
            self._screen.say(str(error))

    async def _any_time(self, typed: str) -> bool:
        player, swap = self._player, _SWAP.fullmatch(typed)
        if typed == "start":
            await player.start()
        elif typed == "help":
            usages = {each.usage: each.does for each in typed_commands.commands_for(self._seat, player)}
            if self._seat.options().start:
                usages["start"] = "begin with those who have entered"
            if self._seat.in_tournament:
                usages["standings"] = "show the level, the stacks, the prizes and the places"
            for usage, does in (usages | _OWN_COMMANDS).items():
                self._screen.say(f"  {usage:15}{does}")
        elif typed in _STANDINGS and self._seat.in_tournament:
            print_standings(self._screen, await self._sitting.standings.fetch())
        elif typed == "share":
            await self._share(qr=True)
        elif typed in _INVITE:
            self._sitting.invite_bot(self._screen.say)
        elif typed in ("link", "e"):
            found = await DeviceLink.of(RoomKeys(self._sitting.keyring, player.name or ""), self._venue)
            for line in (*found.advice, found.link, *found.qr):
                self._screen.say(line)
        elif typed == "chips" or swap:
            self._rack.hold(place.chips if (place := self._seat.place) else 0)
            if swap and not self._rack.swap(int(swap[1]), int(swap[2] or 0)):
                self._screen.say("You have no such chips to swap; they are worth 1, 5, 25, 100 and 500.")
            self._screen.say(f"Your chips: {self._rack}.")
        else:
            return False
        return True

    async def _share(self, *, qr: bool) -> None:
        found = await DeviceLink.to_table(self._player.tournament or self._player.table, self._venue)
        for line in (*found.advice, found.link, *(found.qr if qr else ())):
            self._screen.say(line)

    async def _move(self, typed: str, turn: Turn, question: Question) -> None:
        doubted = self._doubted[1] if self._doubted and self._doubted[0] == turn.seq else None
        self._doubted = None
        answer = (doubted, None) if doubted and typed in ("y", "yes") else turns.read_move(typed, question)
        if answer is None and typed in _HINT:
            self._screen.say((await advice_for(self._player, turn)).reason)
        elif answer is None:
            self._screen.say("That is not one of your moves.")
        elif answer[0] != doubted and (doubt := self._seat.doubt(answer[0], question)):
            self._doubted = turn.seq, answer[0]
            self._asked = self._player.table, self._player.round, turn.seq
            self._screen.say(f"{doubt} Type y, or another move.")
        elif not await self._player.move(answer[0].action, answer[1]):
            self._screen.say("Too late: the clock moved for you.")

    async def _stake(self, typed: str, suggested: int | None) -> None:
        if (match := _AMOUNT.fullmatch("" if typed in _READY else typed)) is None:
            takes_bets = self._player.rules.bet_limits()[1]
            bet = "Type a whole number of chips to bet" if takes_bets else "Press Enter to play"
            self._screen.say(f"{bet}. Besides, buy brings chips from the bank, {_ANY_TIME}.")
            return
        amount = int(match[2].replace(",", "")) if match[2] else None
        if match[1] == "buy":
            await self._player.buy(amount)
        elif await self._player.ready(chosen := suggested if amount is None else amount):
            self._seat.last_bet = chosen or 0
        else:
            self._screen.say("Too late for this round; you are in the next.")
