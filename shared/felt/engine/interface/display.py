"""How a game looks in the front ends."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc
from string import ascii_lowercase, digits
from typing import Any

from felt.cards import Card
from felt.engine.interface.events import Dealt, Event, Moved, Settled
from felt.engine.interface.markings import DRAWN, Marking, marked_cards
from felt.engine.interface.rules import Rules
from felt.engine.interface.scene import Layout, Scene

ALL_IN_WORDS = ("a", "all", "all-in")
# The front ends keep the others: another device, lobby, demo, quit and clear.
_FREE_KEYS = [key for key in ascii_lowercase + digits if key not in "eloqx"]


@dataclass
class Move:
    """A button, a key, and the words that may be typed for it besides `action`."""

    action: str
    label: str
    key: str
    words: tuple[str, ...] = ()
    sized: bool = False  # it names an amount
    folds: bool = False
    checks: bool = False


@dataclass
class Sizing:
    """The amounts that a move may name. A preset is a label, an amount and a key, which may be empty."""

    least: int
    most: int
    step: int = 1
    presets: list[tuple[str, int, str]] = field(default_factory=list)
    all_in: bool = False  # `most` is the player's whole stack


@dataclass
class Question:
    """A turn, as it is put to a person. Where no table is drawn, `situation` leads up to the moves.

    Whatever in those lines looks like a card is drawn as one, so a name goes through `named`.
    """

    moves: list[Move]
    sizing: Sizing | None
    heading: str = "Your turn"
    situation: list[str] = field(default_factory=lambda: ["Your turn"])


class Display:
    """A plain look that suits any game. A game overrides what it wants to look otherwise.

    `rules` and `turn` are of the game's own classes.
    """

    title = ""  # in a lobby; by default the game's name
    layout = Layout.RING
    centre_name = "Table"
    has_pot = False  # then the pot and the player's chips are drawn, and a fold can be made ahead
    results: tuple[str, ...] = ("settled",)  # the types of event that say how a round ended
    keys: Mapping[str, str] = {}  # by action; by default one of its letters
    short_badges: Mapping[str, str] = {}  # for a line that has little room

    def __init__(self, game: str, events: Iterable[type[Event]] = ()) -> None:
        self.title = self.title or _spaced(game)
        self._sized = {e.action for e in events if issubclass(e, Moved) and "to" in e.__struct_fields__}

    def describe(self, rules: Any) -> list[str]:
        """A rule set in sentences: by default the docstring of its class, and its own fields."""
        span = "" if rules.min_players == rules.seats else f"{rules.min_players} to "
        return [
            " ".join(cleandoc(type(rules).__doc__ or "").splitlines()),
            f"For {span}{rules.seats} {'player' if rules.seats == 1 else 'players'}.",
            *(f"{_spaced(name)}: {value}." for name, value in rules if name not in Rules.model_fields),
        ]

    def paint(self, scene: Scene, event: Event) -> None:
        """Show an event on the table. Seats, the dealt hands, the turn and settlements are there already."""
        if isinstance(event, Moved):
            scene.places[event.seat].note = _spaced(event.type)
        if isinstance(pot := getattr(event, "pot", None), int):
            scene.pot = pot
        for card, marking, seat, _ in marked_cards(event):
            hands = scene.places[seat].hands if seat in scene.places else []
            cards = hands[0].cards if hands else scene.centre.cards
            if marking in DRAWN and not (hands and isinstance(event, Dealt)):
                cards.append(card)
            elif marking is Marking.DISCARDED and card in cards:
                cards.remove(card)
            elif marking is Marking.REVEALED and card not in cards and Card.HIDDEN in cards:
                cards[cards.index(Card.HIDDEN)] = card

    def ask(self, turn: Any, scene: Scene) -> Question:
        """`min_to` and `max_to` bound the amount of the moves whose event has a `to`, or else of all."""
        most = getattr(turn, "max_to", 0)
        sizing = Sizing(getattr(turn, "min_to", 0), most) if most else None
        free = [key for key in _FREE_KEYS if key not in self.keys.values()]
        moves = []
        for action in turn.actions:
            key = self.keys.get(action) or next((k for k in (*action.lower(), *free) if k in free), "")
            free = [other for other in free if other != key]
            sized = bool(sizing) and (action in self._sized or not self._sized)
            moves.append(Move(action, _spaced(action), key, sized=sized))
        question = Question(moves, sizing)
        if held := [card for hand in scene.places[turn.seat].hands for card in hand.cards]:
            question.situation = [f"You hold {' '.join(held)}"]
        return question

    def chances(self, scene: Scene) -> dict[int, dict[int, float]]:
        """For `Scene.chances`. It may take a moment, so it is no part of painting."""
        return {}

    def cost_to_post(self, rules: Any) -> int:
        """What a newcomer may pay to be dealt in at once, where they would otherwise wait for a blind."""
        return 0

    def is_result_of(self, event: Event, name: str | None) -> bool:
        """Whether the event's sentences tell this player how they did."""
        return isinstance(event, Settled) and event.name == name

    def hole_cards(self, events: Sequence[Event]) -> tuple[Card, ...]:
        """For `Player.hole_cards`, from the round so far."""
        return ()

    def board(self, events: Sequence[Event]) -> tuple[Card, ...]:
        return ()


def _spaced(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").capitalize()
