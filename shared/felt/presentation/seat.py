"""What a seat may do now. Every front end asks here, and only draws the answer and sends the commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from felt.audit.verdicts import Verdict
from felt.engine.events import Joined, Left, Placed
from felt.engine.interface.display import Move, Question
from felt.engine.interface.events import Event, Settled, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.scene import Place
from felt.presentation.painter import Painter

_PARTINGS = {
    "kicked": "The host has removed you from the table.",
    "idle": "Your seat was freed because you had not played for a while.",
}


def parting(own: Left) -> str | None:
    """Why the seat is gone, unless its player knows."""
    why = "The tournament is called off." if own.called_off else _PARTINGS.get(own.reason)
    return why and f"{why} Your {own.chips:,} chips are back in the bank."


class Seated(Protocol):
    """What is read of a `felt.client.Player`."""

    @property
    def rules(self) -> Rules: ...
    @property
    def seat(self) -> int | None: ...
    @property
    def name(self) -> str | None: ...
    @property
    def chips(self) -> int: ...
    @property
    def turn(self) -> Turn | None: ...
    @property
    def can_ready(self) -> bool: ...
    def verdicts_at(self, event: Event) -> Sequence[Verdict]: ...


@dataclass(frozen=True)
class Stake:
    """The bet for the next round. Where `most` is 0, the round is only confirmed."""

    least: int
    most: int
    suggested: int


@dataclass(frozen=True)
class Broke:
    """The `action` of an offer is the name of one of the player's commands."""

    words: str
    offers: list[Move]


@dataclass(frozen=True)
class Options:
    """What is on offer besides the prompt."""

    invite: bool
    start: bool
    top_up: bool
    fold_ahead: bool


class SeatController:
    """Show it each event as that is taken from the player, who may be a spectator."""

    def __init__(self, player: Seated, *, confirm_folds: bool = False) -> None:
        self._player, self._confirm_folds = player, confirm_folds
        self.painter = Painter(player.rules.game, player.rules.seats)
        self.scene = self.painter.scene
        self.last_bet = 0
        self.last_result: Settled | None = None
        self.last_turn: Turn | None = None  # anyone's
        self.parting: str | None = None  # why the seat is gone, unless its player knows
        self.placed = False  # the player's tournament is over
        self._fold_in_round: int | None = None

    def see(self, event: Event) -> None:
        self.painter.add(event, self._player.verdicts_at(event))
        match event:
            case Turn():
                self.last_turn = event
            case Settled(name=self._player.name):
                self.last_result = event
            case Placed(name=self._player.name):
                self.placed = True
            case Left(name=self._player.name):
                self.parting = parting(event)
            case Joined(name=self._player.name):  # until now, the events were of an earlier sitting
                self.parting = None

    @property
    def place(self) -> Place | None:
        return next((place for place in self.scene.places.values() if place.name == self._player.name), None)

    @property
    def in_tournament(self) -> bool:
        return self._player.rules.tournament_pause() is not None

    @property
    def gathering(self) -> bool:
        """Whether the table is a tournament that has not begun."""
        return self.in_tournament and not (self.scene.playing or self.scene.auto)

    @property
    def short_of_players(self) -> bool:
        scene = self.scene
        return not (scene.playing or scene.auto) and len(scene.places) < self._player.rules.min_players

    def seconds_to_deal(self) -> float | None:
        """Between rounds, how long the table's clock runs before the deal. None while it does not."""
        rules, places = self._player.rules, self.scene.places.values()
        if self.in_tournament:
            return rules.tournament_pause() if self.scene.auto else None
        ready = [place for place in places if place.ready]
        # Bots never hurry a person.
        unhurried = all(place.bot for place in ready) and not all(place.bot for place in places)
        return None if unhurried or len(ready) < rules.min_players else rules.ready_seconds

    def prompt(self) -> Question | Stake | Broke | None:
        """What the table is waiting for from this player."""
        player, (least, most) = self._player, self._player.rules.bet_limits()
        if turn := player.turn:
            return self.painter.display.ask(turn, self.scene)
        if not player.can_ready:
            return None
        if player.chips < (least or min(1, player.rules.buy_in_limits()[0])):
            refill = Move("buy", "Refill from the bank", "enter")
            return Broke(f"You have {player.chips:,} chips, too few to play.", [refill])
        most = min(most, player.chips)
        return Stake(least, most, max(least, min(self.last_bet, most)))

    def options(self) -> Options:
        player, scene, place = self._player, self.scene, self.place
        least, most = player.rules.buy_in_limits()
        may_hold_more = bool(least) and (most is None or player.chips < most)
        is_opener = next(iter(scene.places), -1) == player.seat  # places are in order of arrival
        is_live = bool(place and scene.playing and place.hands and not place.folded and place.chips)
        return Options(
            invite=len(scene.places) < scene.size and (self.gathering or not self.in_tournament),
            start=self.gathering and is_opener and not self.short_of_players,
            top_up=player.can_ready and may_hold_more and not self.in_tournament,
            fold_ahead=scene.has_pot and is_live,
        )

    def doubt(self, move: Move, question: Question) -> str:
        """What to ask before the move is made, if anything."""
        if move.folds and any(other.checks for other in question.moves):
            return "Checking is free. Really fold?"
        return "Really fold?" if move.folds and self._confirm_folds else ""

    @property
    def fold_queued(self) -> bool:
        return self._fold_in_round == self.scene.round

    def queue_fold(self, wanted: bool) -> None:
        """For the rest of the round, check while that is free, and else fold."""
        self._fold_in_round = self.scene.round if wanted else None

    def queued_move(self) -> str | None:
        """The action that is due now, unasked."""
        if not (self.fold_queued and isinstance(question := self.prompt(), Question)):
            return None
        meek = [move for move in question.moves if move.checks] + [m for m in question.moves if m.folds]
        return meek[0].action if meek else None
