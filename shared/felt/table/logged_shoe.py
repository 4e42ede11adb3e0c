"""The shoe of a replay, which gives back whatever the log says that the real one gave."""

from collections.abc import Iterable, Sequence

from felt.cards import Card
from felt.cards.provable import Prover
from felt.cards.shoe import StackedShoe
from felt.games.events import Event
from felt.table.events import CardSource, Shuffled
from felt.table.proof_events import Proved, Retired

_NOT_LOGGED = "0" * 64
_FROM_THE_SHOE = frozenset((Shuffled, Retired, Proved))


class _LoggedProver(StackedShoe, Prover):
    def __init__(self, cards: Iterable[Card], picked: int | None, events: Sequence[Event]) -> None:
        super().__init__(cards, picked)
        self._roots = (e.root for e in events if isinstance(e, Shuffled) and e.root)
        self._secrets = (e.secret for e in events if isinstance(e, Retired) and e.secret)
        self._proofs = ((e.salt, e.path) for e in events if isinstance(e, Proved))

    def commit(self, size: int, *, by_card: bool) -> str:
        return next(self._roots, _NOT_LOGGED)

    def stir(self, mix: str) -> None:
        pass

    def reveal(self) -> str:
        return next(self._secrets, _NOT_LOGGED)

    def prove(self, position: int) -> tuple[str | None, tuple[str, ...]]:
        return next(self._proofs, (None, ()))


def logged_shoe(cards: Iterable[Card], picked: int | None, events: Sequence[Event]) -> StackedShoe:
    """Whether the proofs are true, and whether there should have been any, is for the verifier to say."""
    own = [event for event in events if type(event) in _FROM_THE_SHOE]
    if own and any(isinstance(e, Shuffled) and e.source is CardSource.NEW_SHOE and not e.root for e in own):
        return StackedShoe(cards, picked)
    return _LoggedProver(cards, picked, own)
