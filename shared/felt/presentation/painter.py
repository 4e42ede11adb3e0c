"""The part of a scene that all games share."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from felt.audit.verdicts import Verdict
from felt.engine import events as e
from felt.engine import player_events as asked
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.engine.interface.scene import Hand, Place, Scene
from felt.presentation.chat import Remark
from felt.presentation.displays import display_of
from felt.presentation.proofs import Proofs
from felt.presentation.story import Narrator

_LINES_KEPT = 60


class Painter:
    """`log` is the latest sentences, each with its event's `seq`. Cards in them are written as 10♥.

    What players say is kept apart, in `chat`, so that it cannot pass for the table's own voice.
    """

    def __init__(self, game: str, seats: int) -> None:
        display = self.display = display_of(game)
        self.scene = Scene(game, seats, display.layout, display.centre_name, display.has_pot)
        self.log: deque[tuple[int, str]] = deque(maxlen=_LINES_KEPT)
        self.chat: deque[Remark] = deque(maxlen=_LINES_KEPT)
        self.proofs = Proofs()
        self._narrator = Narrator(game)
        self._deals_to_absent = False  # as a tournament does

    def add(self, event: Event, verdicts: Iterable[Verdict] = ()) -> list[str]:
        """Returns the event's sentences. `verdicts` are those that it brought."""
        scene = self.scene
        lines: list[str] = [line.with_suit_signs() for line in self._narrator.tell(event)]
        if isinstance(event, asked.Said):
            self.chat.append(Remark.of(event))
            return lines
        self.log.extend((event.seq, line) for line in (*lines, *self.proofs.take(verdicts)))
        self._paint_seats(event)
        self._paint_asked(event)
        self.display.paint(scene, event)
        self._deals_to_absent |= bool(getattr(event, "tournament", None))
        for place in scene.places.values():
            place.status = "away" if place.out and self._deals_to_absent else _status(place, scene)
        if event.type in self.display.results:
            scene.result += lines
            if not isinstance(event, e.Placed):  # a tournament gives places after the next round has opened
                scene.result_round = event.round
        return lines

    def _paint_seats(self, event: Event) -> None:
        scene, places = self.scene, self.scene.places
        match event:
            case e.RoundOpened():
                self._open(event)
            case e.RulesChanged():
                scene.size = event.rule_set.seats
            case e.Joined():
                places[event.seat] = Place(event.seat, event.name, event.chips, event.bot)
            case e.Left():
                if (place := places.pop(event.seat)).hands:
                    note = "Moved" if event.moved_to else "Left"
                    scene.departed[event.seat] = replace(
                        place, note=note, ready=False, leaving=False, bet=0, status=""
                    )
            case e.Readied():
                place = places[event.seat]
                place.ready, place.bet, place.out = True, event.bet, False
            case e.Bought():
                places[event.seat].chips, places[event.seat].top_up = event.chips, 0
            case e.Leaving() | e.Stayed():
                places[event.seat].leaving = isinstance(event, e.Leaving)
            case Dealt():
                self._deal(event)
            case Turn():
                scene.turn = event.seat
            case Moved():
                scene.turn = None
            case Settled():
                places[event.seat].chips, places[event.seat].net = event.chips, event.net
            case e.Placed():
                scene.playing = False  # one who is out hears of no further round

    def _paint_asked(self, event: Event) -> None:
        scene, places = self.scene, self.scene.places
        match event:
            case asked.SatOut():
                place = places[event.seat]
                place.out, place.ready, place.bet = True, False, place.bet if scene.playing else 0
            case asked.SatIn():
                places[event.seat].out, places[event.seat].posts = False, event.posts
            case asked.ToppingUp():
                places[event.seat].top_up = event.amount
            case asked.MayShow():
                scene.playing, scene.held_open = False, True
                for seat in event.seats:
                    places[seat].may_show = True
            case asked.Showing():
                places[event.seat].may_show = False
            case asked.Paused():
                by_host = event.seat is None and not event.by_opener
                scene.paused = asked.Pauser.HOST if by_host else asked.Pauser.OPENER
            case asked.Resumed():
                scene.paused = ""

    def _deal(self, event: Dealt) -> None:
        scene, places = self.scene, self.scene.places
        scene.departed = {}
        scene.playing, scene.centre, scene.pot, scene.result = True, Hand([]), 0, []
        scene.pots, scene.winning, scene.all_in_at = [], "", None
        for seat, old in places.items():
            new = places[seat] = Place(seat, old.name, old.chips, old.bot, bet=old.bet, score=old.score)
            new.leaving, new.out, new.posts = old.leaving, old.out, old.posts
            new.waiting = seat in event._left_out()
        for hand in event.hands:
            self._deals_to_absent |= places[hand.seat].out
            places[hand.seat].hands, places[hand.seat].posts = [Hand(list(hand.cards))], False

    def _open(self, event: e.RoundOpened) -> None:
        scene, before = self.scene, self.scene.places
        scene.round, scene.auto = event.round, event.auto
        scene.playing, scene.turn, scene.places = False, None, {}
        scene.held_open, scene.paused = False, event.paused or ""
        for seated in event.seats:
            place = before.get(seated.seat) or Place(seated.seat, seated.name, seated.chips, seated.bot)
            place.chips, place.ready, place.bet, place.owes = seated.chips, False, 0, 0
            place.out, place.may_show = seated.seat in event.out, False
            scene.places[seated.seat] = place


def is_live(place: Place, scene: Scene) -> bool:
    """Whether they hold cards in a round that has not been settled for them."""
    return scene.playing and bool(place.hands) and place.net is None


def _status(place: Place, scene: Scene) -> str:
    if place.leaving:
        return "leaving"
    if place.out:
        return "sits out next" if is_live(place, scene) else "sitting out"
    if place.top_up:
        return f"adds {place.top_up:,}"
    if scene.auto and not place.chips and not is_live(place, scene):
        return "out of chips"
    if place.posts:
        return "will post"
    if place.waiting:
        return "waits for the big blind"
    return "not in this round" if scene.playing and not place.hands else ""
