"""Playing a seat automatically, for the demo and the bots."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from felt.arena.bots import load_bot
from felt.base.errors import Code, FeltError, RefusedError
from felt.client.player import Player, session_of
from felt.client.seated_bot import SeatedBot
from felt.engine.events import Joined, Left, RoundOpened
from felt.engine.interface.bot import Advice, Bot
from felt.engine.interface.events import Event, Settled, Turn
from felt.engine.seat_views import view_at, view_before_deal
from felt.engine.strategy import STRATEGIES, bot_for
from felt.engine.tournament.events import Hold
from felt.presentation.displays import is_cash_game

# Waiting for the big blind is free, and at a table of fewer than this it comes soon enough.
_SEATED_TO_POST = 6


class Errand(Enum):
    """What a player must see to besides their moves, at a table that will not wait for them."""

    BUY = auto()
    SIT_IN = auto()
    POST = auto()
    SIT_OUT = auto()


async def advice_for(player: Player, turn: Turn) -> Advice:
    return await asyncio.to_thread(bot_for(player.rules)._advice, view_at(player.rules, turn, player.events))


def _is_short(player: Player) -> bool:
    """Where a buy-in is asked for, a stack of a tenth of it is too short to play well."""
    return player.chips < (player.rules.bet_limits()[0] or -(-player.rules.buy_in_limits()[0] // 10))


def _errands(player: Player, rounds: int | None) -> list[Errand]:
    """`rounds` is how many are still to be played, with any that is dealt."""
    view, in_a_round = session_of(player).connection.view, session_of(player).in_a_round
    if view.leaving:
        return []
    if not is_cash_game(player.rules):
        return [Errand.SIT_IN] if player.sitting_out else []
    if rounds == 0 or (rounds == 1 and in_a_round):
        # Or the hand after its last might be dealt before its leaving arrives.
        return [Errand.SIT_OUT] if rounds and not player.sitting_out else []
    due = {
        Errand.BUY: _is_short(player) and not (in_a_round or player.topping_up),
        Errand.SIT_IN: player.sitting_out,
        Errand.POST: player.waiting_for_big_blind and view.seated >= _SEATED_TO_POST,
    }
    return [errand for errand, is_due in due.items() if is_due]


def _people_after(event: Event, seats: set[int]) -> set[int]:
    match event:
        case RoundOpened():
            return {seated.seat for seated in event.seats if not seated.bot}
        case Joined() if not event.bot:
            return seats | {event.seat}
        case Left():
            return seats - {event.seat}
    return seats


def _may_desert(player: Player, event: Event, had_company: bool) -> bool:
    """A tournament's people may be at other tables, so it is left only behind one who withdraws."""
    if not player.tournament:
        return session_of(player).up_to_date
    withdrew = had_company and isinstance(event, Left) and not event.moved_to
    return withdrew and session_of(player).connection.view.held is Hold.GATHERING


@dataclass
class Autoplay:
    """`pace` is about the seconds spent on a move; a bet takes twice that. `rounds` counts down.

    `strategy` is a house strategy's name or a bot file's path. Without one it plays as the hint does.
    """

    pace: float
    bet: int | None = None
    rounds: int | None = None
    see: Callable[[Event], object] = lambda event: None
    say: Callable[[str], None] | None = None
    wanted: Callable[[], bool] = lambda: True  # asked again after each pause
    only_with_people: bool = False
    strategy: str | None = None
    _bot: SeatedBot | None = None
    _tried: dict[Errand, tuple[str, int]] = field(default_factory=dict)  # at which table and round, last

    def __post_init__(self) -> None:
        if self.strategy is not None:
            self._bot = SeatedBot(load_bot(self.strategy), self.bet)

    async def play(self, player: Player) -> None:
        """Until the rounds are played or the seat is gone."""
        people: set[int] = set()  # their seats
        self._tried = {}
        if self.strategy in STRATEGIES:  # anew, since one that comes back may be at another table or shoe
            self._bot = SeatedBot(load_bot(self.strategy), self.bet)
        async for event in player:
            self.see(event)
            if self._bot:
                self._bot.see(event)
            people, had_company = _people_after(event, people), bool(people)
            if self.rounds and isinstance(event, Settled) and event.name == player.name:
                self.rounds -= 1
            deserted = self.only_with_people and not people and _may_desert(player, event, had_company)
            if deserted or (self.rounds == 0 and player.rules.tournament_pause()):
                return
            if not self.is_done(player):
                await self.act(player)
            elif not session_of(player).has_left:
                await player.leave()

    def is_done(self, player: Player) -> bool:
        """Whether the rounds are played, and the seat can be given up."""
        return self.rounds == 0 and (player.can_ready or is_cash_game(player.rules))

    def errand(self, player: Player) -> Errand | None:
        """What is due besides a move or a bet. Each is tried once in a round."""
        if player.seat is None or not session_of(player).up_to_date:
            return None
        due = _errands(player, self.rounds)
        return next(
            (errand for errand in due if self._tried.get(errand) != (player.table, player.round)), None
        )

    async def act(self, player: Player) -> None:
        """Make the move or the bet that is awaited, if one is, and see to it that the seat is dealt in."""
        if self.wanted() and (errand := self.errand(player)):
            await self.run(errand, player)
        if turn := player.turn:
            advice = await self._advice(player, turn)
            if self.say and self.wanted():
                self.say(advice.reason)
            await self._pause(self.pace, turn.seconds)
            if self.wanted() and session_of(player).connection.view.turn is turn:
                await player.move(advice.action, advice.to)
        elif player.can_ready:
            await self._pause(2 * self.pace, min(player.rules.ready_seconds, player.rules.idle_seconds))
            if self.wanted():
                await self._stake(player)

    async def run(self, errand: Errand, player: Player) -> None:
        self._tried[errand] = player.table, player.round
        if errand is Errand.BUY:
            await self._buy(player)
        elif errand is Errand.SIT_OUT:
            await player.sit_out()
        else:
            await player.sit_in(post=errand is Errand.POST)

    async def _buy(self, player: Player) -> bool:
        """Whether the player can go on to play."""
        try:
            await player.buy()
        except RefusedError as refusal:
            if refusal.code != Code.NO_FUNDS:
                return False
            if player.chips < max(player.rules.bet_limits()[0], 1):
                raise FeltError(f"{player.name} is out of chips, and this room gives no refill.") from None
        return True

    async def _advice(self, player: Player, turn: Turn) -> Advice:
        if not self._bot:
            return await advice_for(player, turn)
        return await self._bot.advice(view_at(player.rules, turn, player.events), with_reason=bool(self.say))

    async def _stake(self, player: Player) -> None:
        least, most = player.rules.bet_limits()
        if most and self.bet is not None and not least <= self.bet <= most:
            raise FeltError(f"This table takes bets of {least} to {most}; choose one of those with --bet.")
        if _is_short(player) and not await self._buy(player):
            return
        assert player.seat is not None
        view = view_before_deal(player.rules, player.seat, player.events)
        await player.ready(await (self._bot or SeatedBot(Bot(), self.bet)).bet(view) if most else 0)

    @staticmethod
    async def _pause(seconds: float, clock_seconds: float) -> None:
        await asyncio.sleep(min(seconds * random.uniform(0.6, 1.4), clock_seconds / 2))
