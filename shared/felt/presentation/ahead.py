"""A move that is chosen before its turn, in a game with a pot."""

from felt.engine.interface.display import Move, Question
from felt.engine.interface.events import Event, Moved
from felt.engine.interface.scene import Place, Scene

FOLD, CALL = "fold", "call"


class Ahead:
    """A choice holds for one turn, and lapses when a new card comes. A changed bet cancels a check or a call.

    To fold is to check where that is free.
    """

    def __init__(self) -> None:
        self.chosen = ""
        self.seen = 0  # the `seq` at which the street or its bet last changed
        self._street_began = 0
        self._street, self._bet = (0, 0), 0

    def see(self, event: Event, scene: Scene, seat: int | None) -> None:
        """Call it once the event is painted."""
        street = scene.round, len(scene.centre.cards)
        bet = max((place.bet for place in scene.places.values()), default=0)
        if street != self._street:
            self.chosen, self.seen, self._street_began = "", event.seq, event.seq
        elif bet != self._bet:
            self.chosen, self.seen = "" if self.chosen == CALL else self.chosen, event.seq
        self._street, self._bet = street, bet
        if isinstance(event, Moved) and event.seat == seat:
            self.chosen = ""

    def choose(self, action: str, seen: int) -> None:
        """An empty action takes the choice back. So does one that crossed a change which would cancel it.

        `seen` is what the attribute of that name was when the player chose.
        """
        earliest = {FOLD: self._street_began, CALL: self.seen}.get(action)
        self.chosen = action if earliest is not None and seen >= earliest else ""

    def move(self, question: Question) -> str | None:
        """The action that the choice comes to, now that it is the player's turn."""
        return meekest(question, self.chosen) if self.chosen else None


def choices(place: Place) -> list[Move]:
    """The key that calls is not the turn's, or it might be struck just as a raise brings the turn."""
    if place.owes:
        return [Move(FOLD, "Fold", "f"), Move(CALL, f"Call {place.owes:,}", "k")]
    return [Move(FOLD, "Check or fold", "f"), Move(CALL, "Check", "k")]


def meekest(question: Question, otherwise: str) -> str | None:
    """A check where that is free, and else the fold or the call."""
    free = [move for move in question.moves if move.checks]
    paid = [move for move in question.moves if (move.folds if otherwise == FOLD else move.action == CALL)]
    return next((move.action for move in free + paid), None)
