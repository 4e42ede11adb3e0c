"""A bot's place in one session. Whatever the bot does, the session goes on."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from felt.arena import Arena
from felt.arena.acpc_bot import ACPC, AcpcBot
from felt.arena.faults import BotDiedError, BotError, BotHungError
from felt.base.errors import RefusedError, printable
from felt.engine.interface.bot import Bot
from felt.engine.interface.view import View
from felt.engine.moves import checked_bet
from felt_cli.matches.bot_process import BotProcess
from felt_cli.matches.plan import Plan, Session

# A bot that has cost a session so many waits, or so many new processes, is not asked again.
MOST_HANGS = 3
MOST_DEATHS = 10


@dataclass(frozen=True)
class Fault:
    """The first of its `kind` in a session. `bot` is a place in the match's list."""

    bot: int
    kind: str
    text: str


class Contestant:
    """`bot` is None for one that is not asked. `illegal` counts its faults, and the moves made for it."""

    def __init__(self, place: int, label: str, bot: Bot | None, tell: Callable[[Fault], None]) -> None:
        self.place, self._label, self._bot, self._tell = place, printable(label), bot, tell
        self.illegal = 0
        self._faults: Counter[type] = Counter()
        self._shown = 0

    @property
    def keeps_hanging(self) -> bool:
        return self._faults[BotHungError] >= MOST_HANGS

    def bet(self, arena: Arena, view: View) -> int:
        try:
            bet = self._caught_up(arena, view.seat).bet(view)
            return bet if bet == view.min_to else checked_bet(view.rules, bet, view.stack)
        except (BotError, RefusedError) as error:
            self._count(error)
        return view.min_to

    def move(self, arena: Arena, view: View) -> None:
        try:
            arena.step(self._caught_up(arena, view.seat).act(view))
        except (BotError, RefusedError) as error:
            self._count(error)
            arena.step(arena.default_action)

    def end_round(self, arena: Arena, seat: int) -> None:
        if self._bot:
            self._caught_up(arena, seat)
        self._shown = 0

    def end_session(self) -> None:
        try:
            if isinstance(self._bot, BotProcess):
                self._bot.show_the_rest()
        except BotError as error:
            self._count(error)

    def _caught_up(self, arena: Arena, seat: int) -> Bot:
        if self._bot is None:
            raise BotError
        for event in arena.seen(seat, self._shown) if self._bot._watches(arena.rules) else ():
            self._shown += 1
            self._bot.see(event)
        return self._bot

    def _count(self, error: BotError | RefusedError) -> None:
        self.illegal += 1
        if self._bot is None:
            return
        self._faults[kind := type(error)] += 1
        if self._faults[kind] == 1:
            self._tell(Fault(self.place, kind.__name__, self._words(error)))
        if self.keeps_hanging:
            self._give_up(f"has hung {MOST_HANGS} times, and is not asked again. --timeout gives it longer")
        elif self._faults[BotDiedError] >= MOST_DEATHS:
            self._give_up(f"has died {MOST_DEATHS} times in a session, and is not asked for the rest of it")

    def _words(self, error: BotError | RefusedError) -> str:
        if isinstance(error, RefusedError):
            return f"{self._label} was refused: {printable(str(error))[:400]}"
        return f"{error.traceback}\n{error}".lstrip()

    def _give_up(self, why: str) -> None:
        self._bot = None
        self._tell(Fault(self.place, why, f"{self._label} {why}."))


def started(plan: Plan, session: Session, place: int) -> AcpcBot | BotProcess:
    if (typed := plan.bots[place]).startswith(ACPC):
        return AcpcBot(typed, plan.move_seconds)
    seed = plan.seed_for("bot", place, session.deals.start, session.seating)
    return BotProcess(typed, plan.rules, seed, plan.move_seconds)
