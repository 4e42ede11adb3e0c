"""The part of a scene that all games share."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from felt.audit.verdicts import Verdict
from felt.engine import events as e
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.engine.interface.scene import Hand, Place, Scene
from felt.presentation.displays import display_of
from felt.presentation.proofs import Proofs
from felt.presentation.story import Narrator

_LINES_KEPT = 60


class Painter:
    """`log` is the latest sentences, each with its event's `seq`. Cards in them are written as 10♥."""

    def __init__(self, game: str, seats: int) -> None:
        display = self.display = display_of(game)
        self.scene = Scene(game, seats, display.layout, display.centre_name, display.has_pot)
        self.log: deque[tuple[int, str]] = deque(maxlen=_LINES_KEPT)
        self.proofs = Proofs()
        self._narrator = Narrator(game)

    def add(self, event: Event, verdicts: Iterable[Verdict] = ()) -> list[str]:
        """Returns the event's sentences. `verdicts` are those that it brought."""
        scene = self.scene
        lines: list[str] = [line.with_suit_signs() for line in self._narrator.tell(event)]
        self.log.extend((event.seq, line) for line in (*lines, *self.proofs.take(verdicts)))
        self._paint_seats(event)
        self.display.paint(scene, event)
        if event.type in self.display.results:
            scene.result += lines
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
                    scene.departed[event.seat] = replace(
                        place, note="Left", ready=False, leaving=False, bet=0
                    )
            case e.Readied():
                places[event.seat].ready, places[event.seat].bet = True, event.bet
            case e.Bought():
                places[event.seat].chips = event.chips
            case e.Leaving() | e.Stayed():
                places[event.seat].leaving = isinstance(event, e.Leaving)
            case Dealt():
                scene.departed = {}
                scene.playing, scene.centre, scene.pot, scene.result = True, Hand([]), 0, []
                for seat, old in places.items():
                    places[seat] = Place(
                        seat, old.name, old.chips, old.bot, bet=old.bet, leaving=old.leaving, score=old.score
                    )
                for hand in event.hands:
                    places[hand.seat].hands = [Hand(list(hand.cards))]
            case Turn():
                scene.turn = event.seat
            case Moved():
                scene.turn = None
            case Settled():
                places[event.seat].chips, places[event.seat].net = event.chips, event.net
            case e.Placed():
                scene.playing = False  # one who is out hears of no further round

    def _open(self, event: e.RoundOpened) -> None:
        scene, before = self.scene, self.scene.places
        scene.round, scene.auto = event.round, event.auto
        scene.playing, scene.turn, scene.places = False, None, {}
        for seated in event.seats:
            place = before.get(seated.seat) or Place(seated.seat, seated.name, seated.chips, seated.bot)
            place.chips, place.ready, place.bet, place.owes = seated.chips, False, 0, 0
            scene.places[seated.seat] = place
