"""A person at a table: prompts go out, and what they type becomes commands."""

import asyncio
import re

from felt.client import Player, RefusedError
from felt.client.autoplay import advice_for
from felt.errors import Code
from felt.games.blackjack.events import BlackjackTurn
from felt.games.events import Turn
from felt.games.totals import describe
from felt_terminal.commentary import Commentary
from felt_terminal.keyboard import Keyboard
from felt_terminal.screen import Screen

_KEYS = {
    "hit": "h",
    "stand": "s",
    "double": "d",
    "split": "p",
    "surrender": "r",
    "insure": "y",
    "decline": "n",
}
_QUIT = ("q", "quit", "exit", "leave")
_READY = ("", "y", "yes", "ready", "bet")
_AMOUNT = re.compile(r"(?:(bet|ready|buy)\s*)?(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})?", re.ASCII)


class Seat:
    def __init__(self, player: Player, screen: Screen, keyboard: Keyboard, commentary: Commentary) -> None:
        self._player, self._screen, self._keyboard, self._commentary = player, screen, keyboard, commentary
        self._bet = player.rules.bet_limits()[0]
        self._asked = ""

    async def play(self) -> None:
        """Until the person quits, the input ends or the seat is gone."""
        event = asyncio.ensure_future(anext(self._player, None))
        line: asyncio.Task[str | None] | None = None
        try:
            while True:
                # Piped lines are answers in order, so one is taken only when there is a question.
                listening = (not event.done() and self._prompt()) or self._keyboard.interactive
                line = line or (asyncio.create_task(self._keyboard.line()) if listening else None)
                await asyncio.wait(
                    [event, line] if line and listening else [event], return_when=asyncio.FIRST_COMPLETED
                )
                if event.done():
                    if (news := event.result()) is None:
                        return
                    self._commentary.tell(news)
                    if isinstance(news, Turn) and news.seat != self._player.seat and self._player._up_to_date:
                        self._commentary.waiting_for(news)
                    event = asyncio.ensure_future(anext(self._player, None))
                elif line:
                    typed, line = line.result(), None
                    if typed is None or typed.lower() in _QUIT:
                        return
                    await self._obey(typed.lower())
        finally:
            self._screen.stop_asking()
            event.cancel()
            if line:
                line.cancel()

    def _prompt(self) -> bool:
        """Ask whatever is to be asked, once. Returns whether there is a question."""
        question = self._question()
        if question and f"{self._player.round} {question}" != self._asked:
            self._asked = f"{self._player.round} {question}"
            self._screen.ask(question)
        elif not question and self._player._up_to_date:
            self._screen.stop_asking()
        return bool(question)

    def _question(self) -> str | None:
        player = self._player
        if turn := player.turn:
            moves = ", ".join(f"{action} ({_KEYS.get(action, action)})" for action in turn.actions)
            held = (
                f"You hold {describe(turn.cards)} against {turn.up}"
                if isinstance(turn, BlackjackTurn)
                else "Your turn"
            )
            return f"{held}: {moves}, hint (?)"
        if not player.can_ready:
            return None
        least, most = player.rules.bet_limits()
        if not most:
            return "Ready? Press Enter to play, or q to quit."
        if player.chips < least:
            return f"You have {player.chips:,} chips, too few to bet. Type buy for more, or q to quit."
        self._bet = max(least, min(self._bet, player.chips))
        span = f"{least:,} to {min(most, player.chips):,}"
        return f"You have {player.chips:,} chips. Bet {span} (Enter bets {self._bet:,}), or q to quit."

    async def _obey(self, typed: str) -> None:
        self._asked = ""
        self._screen.stop_asking()
        try:
            if turn := self._player.turn:
                await self._move(typed, turn)
            elif self._player.can_ready:
                await self._stake(typed)
            else:
                self._screen.say("Nothing is asked of you just now; q quits.", "yellow")
        except RefusedError as refusal:
            if refusal.code == Code.REPLACED:
                raise
            self._screen.say(refusal.message, "yellow")

    async def _move(self, typed: str, turn: Turn) -> None:
        action = next((action for action in turn.actions if typed in (action, _KEYS.get(action))), None)
        if typed in ("?", "hint", "help"):
            self._screen.say((await advice_for(self._player.rules, turn)).reason, "magenta")
        elif action is None:
            self._screen.say("That is not one of your moves.", "yellow")
        elif not await self._player.move(action):
            self._screen.say("Too late: the clock moved for you.", "yellow")

    async def _stake(self, typed: str) -> None:
        match = _AMOUNT.fullmatch("" if typed in _READY else typed)
        if match is None:
            self._screen.say("Type a whole number of chips to bet, or buy, or q.", "yellow")
            return
        amount = int(match[2].replace(",", "")) if match[2] else None
        if match[1] == "buy":
            await self._player.buy(amount)
        elif await self._player.ready(bet := self._bet if amount is None else amount):
            self._bet = bet
            if self._player.rules.min_players > 1 and not self._player._connection.view.dealt:
                self._screen.say(
                    f"The deal needs {self._player.rules.min_players} players who are ready.", "dim"
                )
        else:
            self._screen.say("Too late for this round; you are in the next.", "yellow")
