"""Checking a table's shuffle proofs as its events come: those of a log, or of any one view of it."""

from collections.abc import Callable, Sequence
from typing import Any

from felt.audit.round_check import RoundCheck
from felt.audit.shoe_check import BrokenProofError, ShoeCheck, mismatch
from felt.audit.verdicts import Proof, Verdict
from felt.cards import Card
from felt.cards.proofs import picked
from felt.engine.dealing import dealing_of
from felt.engine.events import TABLE_EVENTS, CardSource, Joined, Left, RoundOpened, RulesChanged, Shuffled
from felt.engine.interface.events import Dealt, Event, Settled
from felt.engine.interface.game import Dealing
from felt.engine.interface.rules import Rules, ShuffleKind
from felt.engine.proof_events import Promised, Retired, Seeded, Withheld
from felt.engine.registry import installed_games

KEPT_VERDICTS = 500

_NEVER_REVEALED = "The dealer never revealed the shoe's secret."


class Verifier:
    """It checks where the cards came from, not that they were played by the rules: `Replay` does that."""

    def __init__(self) -> None:
        self.verdicts: dict[int, Verdict] = {}  # by round
        self.promises: dict[int, str | None] = {}  # for the next shoe, by seat, where that is known
        self.shoe: ShoeCheck | None = None
        self.is_random: bool | None = None  # None once the rules have changed to others that are not known
        self._dealing: Dealing | None = None
        self._rules: Rules | None = None
        self._round = RoundCheck()
        self._names: dict[int, str] = {}
        self._pending: list[tuple[Verdict, int, Sequence[Card]]] = []  # with their first positions
        self._notes: list[str] = []  # for the next verdict
        self._own_seat: int | None = None  # once the viewer has sent its seed for this shoe
        self._own_answered_by: int | None = None  # the table's newest event when the dealer answered that
        self._owes_an_excuse = False  # for the shoe that was last abandoned
        self._last_deal: Dealt | None = None
        self._vacated: set[int] = set()  # since the last deal
        self._starts_afresh = False  # the next deal is known to be the table's first since it was empty
        self._reached: dict[int, list[Verdict]] = {}
        self._seq = 0
        self._handlers: dict[str, Callable[[Any], None]] = {
            RoundOpened.type: self._opened,
            RulesChanged.type: self._rules_changed,
            Joined.type: self._joined,
            Left.type: self._left,
            Shuffled.type: self._shuffled,
            Seeded.type: self._seeded,
            Promised.type: self._promised,
            Withheld.type: self._withheld,
            Dealt.type: self._dealt,
            Settled.type: self._settled,
            Retired.type: self._retired,
        }

    def begin(self, rules: Rules, shoe: ShoeCheck | None, notes: Sequence[str] = ()) -> None:
        """Say how things stand at the `round_opened` that comes first."""
        game = installed_games().get(rules.game)
        self._dealing, self.is_random = (
            dealing_of(game) if game else None,
            rules.shuffle is ShuffleKind.RANDOM,
        )
        self._rules, self.shoe, self._notes = rules, shoe, list(notes)

    def add(self, event: Event) -> Sequence[Verdict]:
        """Returns the verdicts that this event brings."""
        self._round.events.append(event)
        if (handler := self._handlers.get(event.type)) is None or self._dealing is None:
            return ()
        self._seq = event.seq
        try:
            handler(event)
        except BrokenProofError as error:
            self._fail(str(error))
        return self.reached_at(event.seq)

    def add_later(self, retired: Retired) -> Sequence[Verdict]:
        """Take the end of the shoe, without the rounds that came between."""
        self._seq = retired.seq
        self._close(retired.secret)
        return self.reached_at(retired.seq)

    def finish(self) -> Sequence[Verdict]:
        """No more events come, so a hand that was shown after the last results is checked now."""
        self._seq += 1
        if self._round.judged:
            self._judge()
        return self.reached_at(self._seq)

    def reached_at(self, seq: int) -> Sequence[Verdict]:
        return self._reached.get(seq, ())

    def seed_sent(self, seat: int) -> None:
        """The viewer has revealed its seed for the shoe that is waiting for it."""
        self._own_seat, self._own_answered_by = seat, None

    def seed_answered(self, head: int) -> None:
        if self._own_seat is not None and self._own_answered_by is None:
            self._own_answered_by = head

    def _opened(self, event: RoundOpened) -> None:
        self._judge()
        if self.shoe and self.shoe.is_spent and self._round.number:
            self._drop_shoe()
        if self._round.number and not self._round.dealt:  # as a change of rules ends a round
            self.is_random, self._owes_an_excuse = None, False
        self._round = RoundCheck(event.round, [event])
        self._names = {seated.seat: seated.name for seated in event.seats}
        self._starts_afresh |= not event.seats
        if start := event.start:
            self._take_up(start.rules)
            self.is_random = start.rules.shuffle is ShuffleKind.RANDOM
            self._starts_afresh |= not start.carry

    def _rules_changed(self, event: RulesChanged) -> None:
        self._take_up(event.rule_set)

    def _take_up(self, rules: Rules) -> None:
        if type(rules) is type(self._rules):  # a table never changes its game
            self._rules = rules

    def _joined(self, event: Joined) -> None:
        self._names[event.seat], self.promises[event.seat] = event.name, event.promise

    def _left(self, event: Left) -> None:
        self._names.pop(event.seat, None)
        self.promises.pop(event.seat, None)
        self._vacated.add(event.seat)
        self._stop_awaiting(event.seat)
        if not self._names:
            self._judge()
            self._drop_shoe()
            self._starts_afresh, self._owes_an_excuse, self._notes = True, False, []

    def _promised(self, event: Promised) -> None:
        self.promises[event.seat] = event.promise
        self._stop_awaiting(event.seat)

    def _stop_awaiting(self, seat: int) -> None:
        if self.shoe and self.shoe.commitment:
            self.shoe.commitment.awaited.discard(seat)

    def _shuffled(self, event: Shuffled) -> None:
        if event.source is CardSource.NEW_SHOE:
            self._commit(event)
        elif self.shoe is None:
            return
        elif event.source is CardSource.UNDEALT:
            self.shoe.reshuffled, self.shoe.commitment = True, None
        else:
            self._notes.append("The shoe ran out, and was refilled in mid-round.")
            self.shoe.refill(event)

    def _commit(self, event: Shuffled) -> None:
        replaced = self.shoe is not None or self._owes_an_excuse or self._round.dealt is not None
        self._drop_shoe()
        self._own_seat, self._own_answered_by, self._owes_an_excuse = None, None, False
        if event.root is not None:
            self.shoe, self.is_random = ShoeCheck.committed(event), True
        if replaced:
            self._fail("The dealer chose another root, when the seeds for the last could be known.")
        if event.root is None:
            return
        standing, self.promises = self.promises, dict.fromkeys(self._names)
        for seat in sorted(standing.keys() | event.promises.keys()):
            listed = event.promises.get(seat)
            if seat not in self._names or listed != standing.get(seat, listed):
                raise BrokenProofError(f"The shoe does not list the promise that {self._who(seat)} made.")

    def _seeded(self, event: Seeded) -> None:
        self.promises[event.seat] = event.promise
        if self.shoe is None:
            raise BrokenProofError(f"The seed of {self._who(event.seat)} came before the dealer's root.")
        self.shoe.take_seed(event)
        self.shoe.own_seed |= event.seat == self._own_seat

    def _withheld(self, event: Withheld) -> None:
        if self.shoe:
            self.shoe.withheld = event.seats
        for seat in event.seats:
            if seat == self._own_seat:
                self._notes.append("Your seed was sent but not used: it came late, or the dealer dropped it.")
            else:
                self._notes.append(f"The seed that {self._who(seat)} promised did not come.")

    def _dealt(self, event: Dealt) -> None:
        if self._round.dealt:
            raise BrokenProofError("The round was dealt twice.")
        self._round.dealt, self._round.unsettled = event, len(event.hands)
        last, vacated, afresh = self._last_deal, self._vacated, self._starts_afresh
        self._last_deal, self._vacated, self._starts_afresh = event, set(), False
        if (shoe := self.shoe) is None or shoe.commitment is None:
            return
        self._notes += shoe.seal()
        if not shoe.own_seed and (self._own_answered_by or event.seq) < event.seq:
            raise BrokenProofError("The dealer had your seed in time, and dropped it.")
        assert self._dealing is not None
        if not (self._dealing.misplaced and event.hands):
            return
        if afresh:
            due = picked(sorted([*(hand.seat for hand in event.hands), *event._left_out()]), shoe.mix)
            if event._picked() != due:
                raise BrokenProofError(f"The button belongs at seat {due}, so the hands went to other seats.")
        elif last and (fault := self._dealing.misplaced(self._rules, last, event, self._names, vacated)):
            raise BrokenProofError(fault)

    def _settled(self, event: Settled) -> None:
        self._round.unsettled -= 1
        if not self._round.unsettled:
            self._judge()

    def _retired(self, event: Retired) -> None:
        self._judge()
        if (shoe := self.shoe) is None:
            return
        early = shoe.position < shoe.cut
        self._owes_an_excuse = early and not shoe.reshuffled
        if early:
            self._notes.append(f"Shoe {event.shoe} was abandoned before its cut.")
        self._close(event.secret)
        if early != event.abandoned:
            raise BrokenProofError("The dealer did not say truly whether the shoe had reached its cut.")

    def _judge(self) -> None:
        this, shoe, dealing = self._round, self.shoe, self._dealing
        if this.dealt is None or dealing is None:
            return
        judged, this.judged = this.judged, len(this.events)
        if judged:
            if dealing.exposed and any(type(event) not in TABLE_EVENTS for event in this.events[judged:]):
                self._judge_again(dealing)
            return
        cards, position = dealing.order(this.events), shoe.position if shoe else 0
        if shoe:
            shoe.position += len(cards)
        proof, reason = this.ruling(cards, shoe, dealing, self.is_random)
        verdict = Verdict(this.number, proof, bool(shoe and shoe.own_seed), reason, tuple(self._notes))
        self._notes = []
        self._reach(verdict)
        if proof is Proof.PENDING:
            self._pending.append((verdict, position, cards))

    def _judge_again(self, dealing: Dealing) -> None:
        """A hand has been shown since the results."""
        this, known = self._round, self.verdicts[self._round.number]
        proof, reason = this.ruling(dealing.order(this.events), self.shoe, dealing, self.is_random)
        if proof is not known.proof:
            self._reach(Verdict(this.number, proof, known.own_seed, reason, known.notes))

    def _drop_shoe(self) -> None:
        """It has gone without retiring, as only a hold'em deck may."""
        self._decide_pending(lambda position, cards: _NEVER_REVEALED)
        self.shoe = None

    def _close(self, secret: str | None) -> None:
        shoe, self.shoe = self.shoe, None
        if shoe is None or self._dealing is None or self._dealing.exposed:
            return
        try:
            order, fault = shoe.order(secret), shoe.fault
        except BrokenProofError as error:
            order, fault = [], str(error)
            if not self._pending:
                self._fail(fault)
        self._decide_pending(lambda position, cards: fault or mismatch(order, position, cards))

    def _decide_pending(self, fault_in: Callable[[int, Sequence[Card]], str]) -> None:
        pending, self._pending = self._pending, []
        for verdict, position, cards in pending:
            known = self.verdicts.get(verdict.round, verdict)
            if known.proof is not Proof.FAILED:
                fault = fault_in(position, cards)
                proof = Proof.FAILED if fault else Proof.VERIFIED
                self._reach(Verdict(verdict.round, proof, verdict.own_seed, fault, verdict.notes))

    def _fail(self, reason: str) -> None:
        """A fault before the first card spoils the whole shoe; a later one, the round that it is in."""
        this, shoe = self._round, self.shoe
        if shoe and not shoe.position:
            shoe.fault = shoe.fault or reason
        if not this.fault:
            this.fault = reason
            self._reach(Verdict(this.number, Proof.FAILED, bool(shoe and shoe.own_seed), reason))

    def _reach(self, verdict: Verdict) -> None:
        known = self.verdicts.get(verdict.round)
        self.verdicts[verdict.round] = verdict
        if known is None or known.proof is not Proof.FAILED:  # a failure is told once
            self._reached.setdefault(self._seq, []).append(verdict)
        for kept in (self.verdicts, self._reached):
            if len(kept) > KEPT_VERDICTS:
                del kept[next(iter(kept))]

    def _who(self, seat: int) -> str:
        return self._names.get(seat, f"seat {seat}")
