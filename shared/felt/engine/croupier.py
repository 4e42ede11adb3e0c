"""The part of a table that handles the cards, proves them, and writes down what happens."""

from collections.abc import Sequence

from msgspec.structs import force_setattr, replace

from felt.base.errors import Code, RefusedError
from felt.cards import Card
from felt.cards.card import DECK_SIZE
from felt.cards.provable import Prover
from felt.cards.shoe import Shoe
from felt.engine.events import CardSource, RoundOpened, Shuffled
from felt.engine.interface.events import Event
from felt.engine.interface.rules import ShuffleKind
from felt.engine.proof_events import Proved, Retired, Withheld
from felt.engine.state import TableState


class Croupier:
    """It is the game's `Luck`."""

    def __init__(self, opened: RoundOpened, shoe: Shoe) -> None:
        self.state = TableState(opened)
        self._events: list[Event] = []
        self._at = opened.at
        self._drawing = 0  # cards taken for an event that is still being made
        self.use_shoe(shoe, prover=shoe if isinstance(shoe, Prover) else None)

    def use_shoe(self, shoe: Shoe, *, prover: Prover | None) -> None:
        self._shoe, self._prover = shoe, prover

    def _shuffle_if_due(self) -> None:
        """The shuffle comes before the bets, so that everyone knows which shoe they are betting into."""
        if self.state.shoe_is_spent:
            self._shuffle()

    def _shuffle(self) -> None:
        """A provable shoe waits until there are players enough for a deal, so that their seeds go into it."""
        state, rules = self.state, self.state.rules
        decks = rules.shoe_plan()[0]
        event = Shuffled(shoe=state.shoe + 1, cards=decks * DECK_SIZE, source=CardSource.NEW_SHOE)
        if self._prover is None or rules.shuffle is not ShuffleKind.RANDOM:
            self._shoe.renew(rules.shuffler(), decks)
            self._emit(event)
        elif len(state.seats) >= state.needed:
            root = self._prover.commit(event.cards, by_card=state.game.exposed is not None)
            self._emit(
                replace(event, root=root, promises=dict(sorted(state.promises.items())), cut=state.cut)
            )

    def _stir_in_seeds(self) -> None:
        if (commitment := self.state.commitment) and self._prover:
            if withheld := commitment.withheld():
                self._emit(Withheld(seats=withheld))
            self._prover.stir(commitment.sealed().mix)

    def _retire(self) -> None:
        """Where cards are proved one by one the secret stays one, and only an abandoned deck is news."""
        state = self.state
        if self._prover and (state.proof or state.commitment):
            early = state.shoe_position < state.cut
            if not state.game.exposed:
                self._emit(Retired(shoe=state.shoe, secret=self._prover.reveal(), abandoned=early))
            elif early:
                self._emit(Retired(shoe=state.shoe, abandoned=True))

    def _prove(self, event: Event) -> None:
        state = self.state
        if self._prover and state.proof and state.game.exposed and not state.reshuffled:
            for position, owner in state.game.exposed(state.dealt, event):
                salt, path = self._prover.prove(position)
                self._emit(Proved(position=position, owner=owner, salt=salt, path=path))

    def _note_reshuffle(self) -> None:
        state = self.state
        if not state.shoe_size:
            raise RefusedError(Code.NOT_NOW, "There is no shoe to shuffle.")
        undealt = state.shoe_size - state.shoe_position
        self._emit(Shuffled(shoe=state.shoe, cards=undealt, source=CardSource.UNDEALT))

    def pick(self, options: Sequence[int]) -> int:
        return self._shoe.pick(options)

    def card(self) -> Card:
        state, taken = self.state, self._drawing
        if state.shoe_position + taken == state.shoe_size:
            self._shoe.extend(state.rules.shuffler(), state.discards)
            source = CardSource.DISCARDS if state.discards else CardSource.FRESH_DECK
            self._emit(Shuffled(shoe=state.shoe, cards=state.discards or DECK_SIZE, source=source))
        self._drawing = taken + 1
        return self._shoe.card_at(state.shoe_position + taken)

    def _emit(self, event: Event) -> None:
        state = self.state
        # Nobody else holds the event yet, so stamping it in place is safe, and much cheaper than a copy.
        force_setattr(event, "seq", state.seq + 1)
        force_setattr(event, "round", event.round or state.round)
        force_setattr(event, "at", self._at)
        state.evolve(event)
        self._events.append(event)
        self._drawing = 0
