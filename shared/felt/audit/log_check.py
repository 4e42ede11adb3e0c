"""Checking a stretch of a table's log: its cards against its proofs, and its play against the rules."""

from collections.abc import Sequence

from felt.audit.replay import Replay
from felt.audit.shoe_check import BrokenProofError, ShoeCheck, ShoeInUse
from felt.audit.verdicts import Verdict
from felt.audit.verifier import Verifier
from felt.engine.events import RoundOpened, Shuffled
from felt.engine.interface.events import Event
from felt.engine.proof_events import Retired, Seeded, Withheld


class LogCheck:
    """`outside` has those events of the first round's shoe that come before the stretch, or after it.

    `add` and `finish` raise ReplayError where the rules are broken. `verdicts` is by round.
    """

    def __init__(self, outside: Sequence[Event] = ()) -> None:
        self.verdicts: dict[int, Verdict] = {}
        self._outside = outside
        self._replay, self._verifier = Replay(), Verifier()
        self._begun = False

    def add(self, event: Event) -> None:
        if not self._begun:
            self._replay.add(event)  # it refuses any other beginning
            assert isinstance(event, RoundOpened) and event.start
            self._verifier.begin(event.start.rules, *self._shoe_at(event))
        for verdict in self._verifier.add(event):
            self.verdicts[verdict.round] = verdict
        if self._begun:
            self._replay.add(event)
        self._begun = True

    def finish(self, *, is_head: bool) -> None:
        self.verdicts |= {verdict.round: verdict for verdict in self._verifier.finish()}
        for event in self._outside:
            if isinstance(event, Retired):
                self.verdicts |= {verdict.round: verdict for verdict in self._verifier.add_later(event)}
        self._replay.finish(is_head=is_head)

    def _shoe_at(self, opened: RoundOpened) -> tuple[ShoeCheck | None, list[str]]:
        if (in_use := ShoeInUse.at(opened)) is None:
            return None, []
        shoe, first = ShoeCheck.resumed(in_use), next(iter(self._outside), None)
        if not isinstance(first, Shuffled) or first.root is None:
            return shoe, ["The seeds of the first shoe are not in this log, and were not checked."]
        origin, notes = ShoeCheck.committed(first), []
        try:
            for event in self._outside:
                if isinstance(event, Seeded):
                    origin.take_seed(event)
                elif isinstance(event, Withheld):
                    origin.withheld = event.seats
                    notes += [f"The seed that seat {seat} promised did not come." for seat in event.seats]
            notes += origin.seal()
        except BrokenProofError as error:
            shoe.fault = str(error)
        if (origin.root, origin.mix, first.cards) != (in_use.root, in_use.mix, in_use.cards):
            shoe.fault = shoe.fault or "The round is not dealt from the shoe that was committed and seeded."
        return shoe, notes
