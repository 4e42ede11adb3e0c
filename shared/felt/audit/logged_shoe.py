"""The shoe of a replay, which gives back whatever the log says that the real one gave."""

from collections.abc import Iterable, Sequence

from felt.cards import Card
from felt.cards.provable import Prover
from felt.cards.shoe import StackedShoe
from felt.engine.events import CardSource, Shuffled
from felt.engine.interface.events import Dealt, Event
from felt.engine.proof_events import Proved, Retired

_NOT_LOGGED = "0" * 64


class LoggedShoe(StackedShoe, Prover):
    """Whether the proofs are true, and whether there should have been any, is for the verifier to say."""

    def __init__(self, cards: Iterable[Card], events: Sequence[Event]) -> None:
        super().__init__(cards)
        self._events = events
        self._roots = (e.root for e in events if isinstance(e, Shuffled) and e.root)
        self._secrets = (e.secret for e in events if isinstance(e, Retired) and e.secret)
        self._proofs = (e for e in events if isinstance(e, Proved))
        self.is_provable = Shuffled not in map(type, events) or not any(
            isinstance(e, Shuffled) and e.source is CardSource.NEW_SHOE and not e.root for e in events
        )

    def pick(self, options: Sequence[int]) -> int:
        picked = next((e._picked() for e in self._events if isinstance(e, Dealt)), None)
        return next((option for option in options if option == picked), options[-1])

    def commit(self, size: int, *, by_card: bool) -> str:
        return next(self._roots, _NOT_LOGGED)

    def stir(self, mix: str) -> None:
        pass

    def reveal(self) -> str:
        return next(self._secrets, _NOT_LOGGED)

    def prove(self, position: int) -> tuple[str | None, tuple[str, ...]]:
        proved = next(self._proofs, None)
        return (proved.salt, proved.path) if proved else (None, ())
