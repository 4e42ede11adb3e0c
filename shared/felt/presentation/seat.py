"""What a seat may do now. Every front end asks here, and only draws the answer and sends the commands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from felt.audit.verdicts import Verdict
from felt.base.errors import Code, RefusedError
from felt.engine.events import Belongings, Departure, Joined, Left, Placed, RoundOpened
from felt.engine.interface.display import Move, Question
from felt.engine.interface.events import Dealt, Event, Settled, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.scene import Place
from felt.engine.player_events import Pauser, Removed, TimeAdded
from felt.engine.tournament.events import Held, Hold, Released
from felt.presentation.ahead import FOLD, Ahead, meekest
from felt.presentation.chat import Muting, Remark
from felt.presentation.displays import is_cash_game
from felt.presentation.finish import Finish
from felt.presentation.painter import Painter, is_live
from felt.presentation.story import PAUSERS

_PARTINGS = {
    "kicked": "The host has removed you from the table.",
    "idle": "Your seat was freed because you had not played for a while.",
}
_HOLDS = {
    Hold.GATHERING: "Waiting for more players",
    Hold.BREAK: "On a break",
    Hold.HAND_FOR_HAND: "Hand for hand: waiting for the other tables",
    Hold.SHORT: "Waiting for players from another table",
    Hold.CALLED_OFF: "Called off: waiting for the last hands to end",
}
# The offers whose action is not itself the name of the player's command.
_POSTS = {"post": True, "wait": False}


def parting(own: Left, earlier: Iterable[Event] = ()) -> str | None:
    """Why the seat is gone, unless its player knows. `earlier` are events of the same round."""
    why = "The tournament is called off." if own.called_off else _PARTINGS.get(own.reason)
    if own.reason is Departure.KICKED and any(isinstance(e, Removed) and e.name == own.name for e in earlier):
        why = "The player who opened this table has removed you from it."
    return why and f"{why} Your {own.chips:,} chips are back in the bank."


class Seated(Protocol):
    """What is read of a `felt.client.Player`."""

    @property
    def table(self) -> str: ...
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
    @property
    def is_opener(self) -> bool: ...
    @property
    def opener(self) -> str | None: ...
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
    """What is on offer besides the prompt and `offers`. `remove` names those whom the opener may remove."""

    invite: bool
    start: bool
    top_up: bool
    fold_ahead: bool
    say: bool = False
    set_blinds: bool = False
    remove: tuple[str, ...] = ()
    call_off: bool = False


class SeatController:
    """Show it each event as that is taken from the player, who may be a spectator.

    When a tournament moves the player, `painter` and `scene` are replaced by the new table's.
    """

    def __init__(self, player: Seated, *, confirm_folds: bool = False) -> None:
        self._player, self._confirm_folds = player, confirm_folds
        self.painter = Painter(player.rules.game, player.rules.seats)
        self.scene = self.painter.scene
        self.last_bet = 0
        self.last_result: Settled | None = None
        self.last_turn: Turn | None = None  # anyone's
        self.parting: str | None = None  # why the seat is gone, unless its player knows
        self.placed = False  # the player's tournament is over
        self.finish = Finish()  # the place and the prize
        self.held: Hold | None = None  # why a tournament's table is not being dealt to
        self.muting = Muting()
        self.ahead = Ahead()
        self._table = player.table
        self._fold_in_round: int | None = None
        self._time_used = 0  # of the time bank, as far as this visit has seen
        self._removals: list[Removed] = []
        self._since_turn: list[Event] = []  # of the round in play, or the last

    def see(self, event: Event) -> None:
        if self._player.table != self._table:
            self._change_tables()
        self.painter.add(event, self._player.verdicts_at(event))
        self.finish.see(event, self._player.name)
        self.ahead.see(event, self.scene, self._player.seat)
        if isinstance(event, Dealt | Turn):
            self._since_turn = []
        elif self.scene.playing:
            self._since_turn.append(event)
        match event:
            case RoundOpened():
                self.held = event.held
            case Held():
                self.held = event.why
            case Released():
                self.held = None
            case Turn():
                self.last_turn = event
            case Settled(name=self._player.name):
                self.last_result = event
            case Placed(name=self._player.name):
                self.placed = True
            case Left(name=self._player.name, tournament=str()):
                self.parting = self.finish.words(event)
            case Left(name=self._player.name):
                self.parting = parting(event, self._removals)
            case Removed(name=self._player.name):
                self._removals = [event]
            case TimeAdded(seat=self._player.seat):
                self._time_used = self._player.rules.time_bank_seconds - event.left
            case Dealt() if self.place and self.place.hands:
                self._time_used = max(0, self._time_used - 1)
            case Joined(name=self._player.name, brings=Belongings(notes=notes)):
                self._time_used, self.parting = notes.time_used, None
            case Joined(name=self._player.name):  # until now, the events were of an earlier sitting
                self.parting, self._removals, self._time_used = None, [], 0
                self.placed = False

    def _change_tables(self) -> None:
        """The story and the chat run on, and so does a warning about the cards."""
        old, rules = self.painter, self._player.rules
        self._table, self.painter = self._player.table, Painter(rules.game, rules.seats)
        self.painter.log.extend((0, line) for _, line in old.log)
        self.painter.chat, self.painter.proofs.alarm = old.chat, old.proofs.alarm
        self.scene, self.last_turn, self._fold_in_round = self.painter.scene, None, None
        self.ahead = Ahead()

    @property
    def chat(self) -> list[Remark]:
        """The latest that players have said, without what is muted."""
        return [remark for remark in self.painter.chat if self.muting.lets_through(remark.name)]

    @property
    def place(self) -> Place | None:
        return next((place for place in self.scene.places.values() if place.name == self._player.name), None)

    @property
    def in_tournament(self) -> bool:
        return self._player.rules.tournament_pause() is not None

    @property
    def is_directed(self) -> bool:
        """Whether the table is of a tournament proper, with levels and prizes, and no freezeout."""
        return self._player.rules._format_name() == "tournament"

    @property
    def gathering(self) -> bool:
        """Whether the table is a tournament that has not begun."""
        if self.is_directed:
            return self.held is Hold.GATHERING
        return self.in_tournament and not (self.scene.playing or self.scene.auto)

    @property
    def short_of_players(self) -> bool:
        scene, rules = self.scene, self._player.rules
        if is_cash_game(rules):
            return not scene.playing and len(self._sitting_in()) < rules.min_players
        return not (scene.playing or scene.auto) and len(scene.places) < rules.min_players

    def _sitting_in(self) -> list[Place]:
        """Those to whom a table that deals by itself could deal next."""
        places = self.scene.places.values()
        return [
            p for p in places if (p.chips or p.top_up or is_live(p, self.scene)) and not (p.out or p.leaving)
        ]

    def waiting_for(self) -> str:
        """What the table is waiting for, in a few words."""
        scene = self.scene
        if scene.turn in scene.places:
            return f"{scene.places[scene.turn].name} to move"
        if scene.playing:
            return ""
        if scene.paused:
            return f"The table is paused by {PAUSERS[scene.paused]}"
        if self.held:
            starter = "you" if self.is_opener else self._player.opener or "its opener"
            return _HOLDS[self.held] + (f", or for {starter} to start it" if self.gathering else "")
        if scene.auto and not self.short_of_players:
            return "The next hand is coming"
        late = [place.name for place in scene.places.values() if not (place.ready or place.out)]
        if late and not self.short_of_players:
            return f"Waiting for {', '.join(late)}"
        if self.gathering and not self.short_of_players:
            first = next(iter(scene.places.values()))
            return f"Waiting for more players, or for {'you' if first is self.place else first.name} to start"
        return "Waiting for more players"

    def standing(self) -> str:
        """Why this player is not being dealt in, if that is so."""
        if (place := self.place) is None or place.leaving:
            return ""
        if self.is_directed:
            return "You are away, and are folded at once." if place.out else ""
        if place.out:
            return (
                "You sit out from the next round." if is_live(place, self.scene) else "You are sitting out."
            )
        if place.posts:
            return "You will post a blind to be dealt in."
        return "You are waiting for the big blind." if place.waiting else ""

    def seconds_to_deal(self) -> float | None:
        """Between rounds, how long the table's clock runs before the deal. None while it does not."""
        rules, places = self._player.rules, self.scene.places.values()
        if self.scene.paused or self.held:
            return None
        if is_cash_game(rules) or self.in_tournament:
            will_deal = not self.short_of_players if is_cash_game(rules) else self.scene.auto
            watching = rules._run_out_seconds() if rules._has_run_out(self._since_turn) else 0
            return (rules._pause_seconds() or 0) + watching if will_deal else None
        ready = [place for place in places if place.ready]
        # Bots never hurry a person.
        unhurried = all(place.bot for place in ready) and not all(p.bot or p.out for p in places)
        return None if unhurried or len(ready) < rules.min_players else rules.ready_seconds

    def prompt(self) -> Question | Stake | Broke | None:
        """What the table is waiting for from this player."""
        player, (least, most) = self._player, self._player.rules.bet_limits()
        if turn := player.turn:
            return self.painter.display.ask(turn, self.scene)
        if is_cash_game(player.rules) and self._is_broke() and self._may_top_up():
            return Broke("You are out of chips.", [Move("buy", "Buy in again", "enter")])
        if not player.can_ready:
            return None
        if player.chips < (least or min(1, player.rules.buy_in_limits()[0])):
            refill = Move("buy", "Refill from the bank", "enter")
            return Broke(f"You have {player.chips:,} chips, too few to play.", [refill])
        most = min(most, player.chips)
        return Stake(least, most, max(least, min(self.last_bet, most)))

    def options(self) -> Options:
        player, scene, place = self._player, self.scene, self.place
        came_first = next(iter(scene.places), -1) == player.seat  # places are in order of arrival
        can_fold = bool(place and scene.playing and place.hands and not place.folded and place.chips)
        runs_table = self.is_opener and not (self.in_tournament and not self.gathering)
        others = tuple(p.name for p in scene.places.values() if p is not place and not p.leaving)
        has_room = self.is_directed or len(scene.places) < scene.size
        may_start = self.is_opener if self.is_directed else came_first and not self.short_of_players
        return Options(
            invite=has_room and (self.gathering or not self.in_tournament),
            start=self.gathering and may_start,
            top_up=self._may_top_up(),
            fold_ahead=scene.has_pot and can_fold,
            say=place is not None and player.rules.chat,
            set_blinds=runs_table and hasattr(player.rules, "big_blind") and not self.in_tournament,
            remove=others if runs_table else (),
            call_off=self.is_directed and self.is_opener and self.held is not Hold.CALLED_OFF,
        )

    def offers(self) -> list[Move]:
        """What one key or click can do now, besides answering the prompt. `take` does it."""
        player, scene, place = self._player, self.scene, self.place
        if place is None or place.leaving:
            return []
        offers = []
        if place.may_show:
            offers.append(Move("show", "Show", "s"))
        if player.turn and (left := player.rules.time_bank_seconds - self._time_used) > 0:
            offers.append(Move("more_time", f"More time ({left} s)", "w"))
        if place.posts and not place.out:
            offers.append(Move("wait", "Wait for the big blind", "p"))
        elif cost := self._cost_to_post(place):
            offers.append(Move("post", f"Post {cost:,} now", "p"))
        if self.is_directed and place.out:
            offers.append(Move("sit_in", "I'm back", "i"))
        elif self.is_directed:
            offers.append(Move("sit_out", "Step away", "i"))
        elif not self.in_tournament:
            offers.append(Move("sit_in", "Sit in", "i") if place.out else Move("sit_out", "Sit out", "i"))
        if self.is_opener and scene.paused != Pauser.HOST:
            offers.append(Move("resume", "Resume", "z") if scene.paused else Move("pause", "Pause", "z"))
        return offers

    async def take(self, action: str) -> None:
        """Do one of the `offers`. A click that comes when it is no longer among them is refused."""
        if all(offer.action != action for offer in self.offers()):
            raise RefusedError(Code.NOT_NOW, "That cannot be done just now.")
        await self.send(action)

    async def send(self, action: str) -> bool:
        """The command behind an offer, whether it is on offer or not. False if it changed nothing."""
        method, fields = ("sit_in", {"post": _POSTS[action]}) if action in _POSTS else (action, {})
        return bool(await getattr(self._player, method)(**fields))

    def _cost_to_post(self, place: Place) -> int:
        """Nothing for one who was dealt the last hand, or where no game is under way without them."""
        goes_on = sum(other is not place for other in self._sitting_in()) >= self._player.rules.min_players
        owes = bool(place.chips) and not (place.hands or self.is_directed) and (place.waiting or goes_on)
        return self.painter.display.cost_to_post(self._player.rules) if owes else 0

    @property
    def is_opener(self) -> bool:
        return self.place is not None and self._player.is_opener

    def _is_broke(self) -> bool:
        place = self.place
        return place is not None and not place.chips and not is_live(place, self.scene)

    def _may_top_up(self) -> bool:
        player, scene, place = self._player, self.scene, self.place
        least, most = player.rules.buy_in_limits()
        has_room = bool(least) and (most is None or player.chips < most)
        if place is None or place.leaving or place.top_up or self.in_tournament or not has_room:
            return False
        if place.hands and (scene.playing or scene.held_open):
            return player.rules.top_up_in_round
        return player.can_ready or place.out or is_cash_game(player.rules)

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
        if not ((self.fold_queued or self.ahead.chosen) and isinstance(question := self.prompt(), Question)):
            return None
        return meekest(question, FOLD) if self.fold_queued else self.ahead.move(question)
