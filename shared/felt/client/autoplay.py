"""Playing basic strategy: the demo and the bots."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import dataclass

from felt.client.player import Player
from felt.errors import Code, FeltError, RefusedError
from felt.games.blackjack.events import BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules
from felt.games.events import Event, Settled, Turn
from felt.games.rules import Rules
from felt.strategy.basic import Advice, advise


async def advice_for(rules: Rules, turn: Turn) -> Advice:
    if not (isinstance(rules, BlackjackRules) and isinstance(turn, BlackjackTurn)):
        raise FeltError(f"This version of Felt has no strategy for {rules.game}.")
    return await asyncio.to_thread(advise, rules, turn)


@dataclass
class Autoplay:
    """`pace` is about the seconds spent on a move; a bet takes twice that. `rounds` counts down."""

    pace: float
    bet: int | None = None
    rounds: int | None = None
    see: Callable[[Event], object] = lambda event: None
    say: Callable[[str], None] = lambda reason: None

    async def play(self, player: Player) -> None:
        """Until the rounds are played or the seat is gone."""
        async for event in player:
            self.see(event)
            if self.rounds and isinstance(event, Settled) and event.name == player.name:
                self.rounds -= 1
            if turn := player.turn:
                advice = await advice_for(player.rules, turn)
                await self._pause(self.pace, turn.seconds)
                self.say(advice.reason)
                await player.move(advice.action)
            elif player.can_ready and self.rounds == 0:
                await player.leave()
            elif player.can_ready:
                await self._pause(2 * self.pace, min(player.rules.ready_seconds, player.rules.idle_seconds))
                await self._stake(player)

    async def _stake(self, player: Player) -> None:
        least, most = player.rules.bet_limits()
        if most and self.bet is not None and not least <= self.bet <= most:
            raise FeltError(f"This table takes bets of {least} to {most}; choose one of those with --bet.")
        if player.chips < least:
            try:
                await player.buy()
            except RefusedError as refusal:
                if refusal.code != Code.NO_FUNDS:
                    return
                raise FeltError(f"{player.name} is out of chips, and this room gives no refill.") from None
        await player.ready(least if self.bet is None else min(self.bet, player.chips))

    @staticmethod
    async def _pause(seconds: float, clock_seconds: float) -> None:
        await asyncio.sleep(min(seconds * random.uniform(0.6, 1.4), clock_seconds / 2))
