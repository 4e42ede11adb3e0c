"""The part of a table that handles the cards, proves them, and writes down what happens."""

from collections.abc import Sequence

from msgspec.structs import force_setattr, replace

from felt.base.errors import Code, RefusedError
from felt.cards import Card
from felt.cards.card import DECK_SIZE
from felt.cards.provable import Prover
from felt.cards.shoe import Shoe
from felt.engine.commands import Seed
from felt.engine.events import CardSource, Departure, Left, RoundOpened, Shuffled
from felt.engine.interface.events import Event
from felt.engine.interface.rules import ShuffleKind
from felt.engine.proof_events import Promised, Proved, Retired, Seeded, Withheld
from felt.engine.state import Occupant, TableState


class Croupier:
    """It is the game's `Luck`. What it emits gathers in `events`, stamped with the time `at`."""

    def __init__(self, opened: RoundOpened, shoe: Shoe) -> None:
        self.state = TableState(opened)
        self.events: list[Event] = []
        self.at = opened.at
        self._drawing = 0  # cards taken for an event that is still being made
        self.use_shoe(shoe, prover=shoe if isinstance(shoe, Prover) else None)

    def use_shoe(self, shoe: Shoe, *, prover: Prover | None) -> None:
        self._shoe, self._prover = shoe, prover

    def shuffle(self, needed: int) -> None:
        """A provable shoe waits until there are players enough for a deal, so that their seeds go into it."""
        state, rules = self.state, self.state.rules
        decks = rules.shoe_plan()[0]
        event = Shuffled(shoe=state.shoe.number + 1, cards=decks * DECK_SIZE, source=CardSource.NEW_SHOE)
        if self._prover is None or rules.shuffle is not ShuffleKind.RANDOM:
            self._shoe.renew(rules.shuffler(), decks)
            self.emit(event)
        elif len(state.seats) >= needed:
            root = self._prover.commit(event.cards, by_card=state.dealing.exposed is not None)
            promises = dict(sorted(state.shoe.promises.items()))
            self.emit(replace(event, root=root, promises=promises, cut=state.shoe.cut))

    def take_seed(self, command: Seed) -> None:
        seat = self.state.occupant(command.seat).seat
        seed, commitment = command.seed, self.state.shoe.commitment
        if seed and commitment and command.root == commitment.root and seat in commitment.awaited:
            if not commitment.is_kept_by(seat, seed):
                raise RefusedError(Code.ILLEGAL, "That is not the seed that you promised for this shoe.")
            self.emit(
                Seeded(seat=seat, id=command.id, root=commitment.root, seed=seed, promise=command.promise)
            )
        elif command.promise:
            self.emit(Promised(seat=seat, id=command.id, promise=command.promise))
        else:
            raise RefusedError(Code.NOT_NOW, "No shoe with that root awaits your seed, and you promise none.")

    def stir_in_seeds(self) -> None:
        if (commitment := self.state.shoe.commitment) and self._prover:
            if withheld := commitment.withheld():
                self.emit(Withheld(seats=withheld))
            self._prover.stir(commitment.sealed().mix)

    def retire(self) -> None:
        """Where cards are proved one by one the secret stays one, and only an abandoned deck is news."""
        state = self.state
        if self._prover and (state.shoe.proof or state.shoe.commitment):
            early = state.shoe.position < state.shoe.cut
            if not state.dealing.exposed:
                self.emit(Retired(shoe=state.shoe.number, secret=self._prover.reveal(), abandoned=early))
            elif early:
                self.emit(Retired(shoe=state.shoe.number, abandoned=True))

    def prove(self) -> None:
        """The cards that the game's last event showed to anyone."""
        state = self.state
        if self._prover and state.shoe.proof and state.dealing.exposed and not state.shoe.reshuffled:
            for position, owner in state.dealing.exposed(state.played):
                salt, path = self._prover.prove(position)
                self.emit(Proved(position=position, owner=owner, salt=salt, path=path))

    def note_reshuffle(self) -> None:
        state = self.state
        if not state.shoe.size:
            raise RefusedError(Code.NOT_NOW, "There is no shoe to shuffle.")
        undealt = state.shoe.size - state.shoe.position
        self.emit(Shuffled(shoe=state.shoe.number, cards=undealt, source=CardSource.UNDEALT))

    def _pick(self, options: Sequence[int]) -> int:
        return self._shoe.pick(options)

    def card(self) -> Card:
        shoe = self.state.shoe
        position = shoe.position + self._drawing
        if position == shoe.size:
            self._refill()
        self._drawing += 1
        return self._shoe.card_at(position)

    def _refill(self) -> None:
        shoe, taken = self.state.shoe, self._drawing
        self._shoe.extend(self.state.rules.shuffler(), shoe.discards)
        source = CardSource.DISCARDS if shoe.discards else CardSource.FRESH_DECK
        self.emit(Shuffled(shoe=shoe.number, cards=shoe.discards or DECK_SIZE, source=source))
        self._drawing = taken

    def free(
        self, who: Occupant, reason: Departure, command_id: int | None = None, *, called_off: bool = False
    ) -> None:
        self.emit(
            Left(
                seat=who.seat,
                id=command_id,
                name=who.name,
                sitting=who.sitting,
                chips=who.chips,
                reason=reason,
                called_off=called_off,
            )
        )

    def emit(self, event: Event) -> None:
        state = self.state
        # Nobody else holds the event yet, so stamping it in place is safe, and much cheaper than a copy.
        force_setattr(event, "seq", state.seq + 1)
        force_setattr(event, "round", event.round or state.round)
        force_setattr(event, "at", self.at)
        state.evolve(event)
        self.events.append(event)
        self._drawing = 0
