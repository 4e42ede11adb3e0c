"""A bot at a live table, where a fault in it should cost one move and not the seat."""

import asyncio
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from felt.arena.bots import BotError, name_of
from felt.base.errors import Code, RefusedError
from felt.engine.interface.bot import Advice, Bot, as_advice, whole_chips
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.view import View
from felt.engine.moves import checked_bet
from felt.engine.registry import installed_games

T = TypeVar("T")

_SAFEST = ("check", "decline", "stand", "fold")


class SeatedBot:
    """Each fault is told on standard error, the first with its traceback."""

    def __init__(self, bot: Bot, unit: int | None) -> None:
        self._bot, self._has_failed = bot, False
        bot._unit = unit

    def see(self, event: Event) -> None:
        try:
            self._bot.see(event)
        except BotError as fault:
            self._complain(fault, "It plays on.")

    async def advice(self, view: View, *, with_reason: bool) -> Advice:
        try:
            advice = as_advice(await _in_thread(self._bot._advice if with_reason else self._bot.act, view))
            _check(view, advice)
        except (BotError, RefusedError) as fault:
            advice = as_advice(next((safe for safe in _SAFEST if safe in view.actions), view.actions[0]))
            self._complain(fault, f"It will {advice.action} instead.")
        return advice

    async def bet(self, view: View) -> int:
        try:
            bet = whole_chips(await _in_thread(self._bot.bet, view))
            return bet if bet == view.min_to else checked_bet(view.rules, bet, view.stack)
        except (BotError, RefusedError) as fault:
            self._complain(fault, f"It will bet {view.min_to:,} instead.")
        return view.min_to

    def _complain(self, fault: BotError | RefusedError, remedy: str) -> None:
        if isinstance(fault, BotError) and not self._has_failed:
            self._has_failed = True
            print(fault.traceback, file=sys.stderr)
        refused = "" if isinstance(fault, BotError) else f"{name_of(self._bot)} was refused: "
        print(f"{refused}{fault} {remedy}", file=sys.stderr)


def _check(view: View, advice: Advice) -> None:
    """As the table would. Of a game that is not installed here, only the actions are known."""
    if advice.action not in view.actions:
        raise RefusedError(Code.ILLEGAL, f"You cannot {advice.action!r} now, only {', '.join(view.actions)}.")
    game = installed_games().get(view.rules.game)
    if game and advice.action in game._sized_actions and view.max_to:
        Turn._check_amount(view, advice.action, advice.to)  # type: ignore[arg-type]


async def _in_thread(function: Callable[[View], T], view: View) -> T:
    """Unlike asyncio's own, this thread does not keep a bot that hangs from being stopped."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function(view))
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name="felt-bot", daemon=True).start()
    return await asyncio.wrap_future(future)
