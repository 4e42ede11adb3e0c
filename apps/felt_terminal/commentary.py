"""Telling a table's events on the screen, as they happen or from a log."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from felt.audit.verdicts import Verdict
from felt.client import Player
from felt.client.player import session_of
from felt.engine.events import Left, Placed, RoundOpened
from felt.engine.interface.events import Event, Settled, Turn
from felt.engine.interface.rules import ShuffleKind
from felt.engine.player_events import Said
from felt.engine.tournament.events import Paid
from felt.engine.tournament.standings import Standings
from felt.presentation.chat import Muting, Remark
from felt.presentation.displays import display_of
from felt.presentation.painter import Painter
from felt.presentation.proofs import Proofs
from felt.presentation.standings import headline, table_number
from felt.presentation.story import Narrator
from felt_terminal.screen import Screen

PATIENCE_SECONDS = 3  # before an outage is told


class Commentary:
    def __init__(self, screen: Screen, game: str, me: str | None = None, names: Sequence[str] = ()) -> None:
        self._screen, self._narrator, self._me = screen, Narrator(game, names=names), me
        self._proofs = Proofs()
        self._table: str | None = None
        self._gist: tuple[object, ...] = ()  # of the standings that were last told
        self.muting = Muting()

    def tell_live(self, event: Event, player: Player) -> None:
        """An event that was just taken from the player, who may have been moved to another table."""
        if self._table not in (None, player.table):
            alarm, self._proofs = self._proofs.alarm, Proofs()
            self._proofs.alarm = alarm
            seat = "" if player.seat is None else f", in seat {player.seat}"
            self._screen.say()
            self._screen.say(f"You are now at table {table_number(player.table)}{seat}.", "bold yellow")
        self._table = player.table
        self.tell(event, player.verdicts_at(event))

    def tell(self, event: Event, verdicts: Iterable[Verdict] = ()) -> bool:
        """Returns whether there was anything to say."""
        if isinstance(event, Said):
            if is_heard := self.muting.lets_through(event.name):
                self._screen.chat(Remark.of(event))
            return is_heard
        lines, style = self._narrator.tell(event), ""
        if isinstance(event, RoundOpened):
            self._screen.say()
            style = "bold cyan"
        elif isinstance(event, Settled) and event.name == self._me:
            style = "bold green" if event.net > 0 else "bold red" if event.net < 0 else "bold"
        for line in lines:
            self._screen.say(line, style)
        _tell_proofs(self._screen, self._proofs, verdicts)
        return bool(lines)

    def tell_standings(self, standings: Standings) -> None:
        """In one line, and only if more has changed than the stacks and the clock."""
        gist = standings.state, standings.level, standings.players_left, standings.entrants
        if standings.entrants and gist != self._gist:
            self._gist = gist
            self._screen.say(f"Standings: {'; '.join(headline(standings, self._me))}.", "yellow")

    def waiting_for(self, turn: Turn) -> None:
        self._screen.say(f"Waiting for {self._narrator.who(turn.seat)}.")


def _tell_proofs(
    screen: Screen, proofs: Proofs, verdicts: Iterable[Verdict], *, only_alarm: bool = False
) -> None:
    before, lines = proofs.alarm, proofs.take(verdicts)
    if proofs.alarm != before:
        screen.say(f"!!! WARNING: {proofs.alarm}", "bold white on red")
    for line in lines:
        if not only_alarm and line not in (proofs.alarm or ""):
            screen.say(line, "dim")


def greet(player: Player, screen: Screen) -> None:
    if player.seat is None:
        place = "You are watching"
    else:
        back = "back " if player.resumed else ""
        place = f"{player.name}, you are {back}in seat {player.seat} with {_stack(player):,} chips at"
    screen.say(f"{place} {player.table}: {player.rules.game}, {player.rules.stakes()}.", "bold")
    if news := first_meeting(player):
        screen.say(news)
    if player.rules.shuffle is not ShuffleKind.RANDOM:
        screen.say(f"This table's cards are predictable: its shuffle is '{player.rules.shuffle}'.", "yellow")


def _stack(player: Player) -> int:
    """Without what is staked on a hand in play, as the table shows it."""
    painter = Painter(player.rules.game, player.rules.seats)
    for event in player.events:
        painter.add(event)
    return next((p.chips for p in painter.scene.places.values() if p.name == player.name), player.chips)


def first_meeting(player: Player) -> str:
    news = "This room is new here, and is now known by the fingerprint that its host sees"
    return f"{news}: {player.fingerprint}" if session_of(player).transport.newly_pinned else ""


@asynccontextmanager
async def reporting_outages(player: Player, screen: Screen) -> AsyncIterator[None]:
    async def report() -> None:
        said = None
        while True:
            await asyncio.sleep(1)
            if (trouble := session_of(player).outage(PATIENCE_SECONDS)) != said:
                said = trouble
                screen.say(f"{trouble} Still trying." if trouble else "The room is back.")

    task = asyncio.create_task(report())
    try:
        yield
    finally:
        task.cancel()


class OwnResults:
    """A bot's output: a line for each of its rounds."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._player: Player | None = None
        self._narrator = Narrator("")
        self._proofs = Proofs()

    def seated(self, player: Player) -> None:
        self._player, self._narrator = player, Narrator(player.rules.game)
        greet(player, self._screen)

    def tell(self, event: Event) -> None:
        if (player := self._player) is None:
            return
        lines = self._narrator.tell(event)
        departs = isinstance(event, Placed | Paid | Left) and event.name == player.name
        if departs or display_of(player.rules.game).is_result_of(event, player.name):
            for line in lines:
                self._screen.say(line.after(f"Round {event.round}: "))
        _tell_proofs(self._screen, self._proofs, player.verdicts_at(event), only_alarm=True)
