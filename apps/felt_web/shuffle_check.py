"""The shuffle check of a past round, from the events of its whole shoe."""

from dataclasses import dataclass

from felt.audit.verdicts import Proof, Verdict
from felt.audit.verifier import Verifier
from felt.client import FeltError, Player
from felt.client.player import session_of
from felt.engine.events import CardSource, RoundOpened, Shuffled
from felt.engine.interface.events import Dealt, Event
from felt.presentation.proofs import Mark, Proofs
from felt_web.history import rules_of_round, whole_rounds

_REACH_EVENTS = 3000
_REACHES = (100, 300, 600, 1200, _REACH_EVENTS)
_OUT_OF_REACH = "Part of its shoe cannot be read from the archive, or is too far from this round."
_AS_A_SPECTATOR = (
    "The cards shown are those that the dealer had committed to. "
    "A replay does not check that a seed of yours went into the shuffle."
)


@dataclass(frozen=True)
class Finding:
    mark: Mark
    words: str


async def check_round(spectator: Player, events: list[Event]) -> Finding | None:
    """`events` are the round's. There is nothing to find where it dealt no card."""
    if not any(isinstance(event, Dealt) for event in events):
        return None
    try:
        verdict = await _verdict(spectator, await _with_history(spectator, events))
    except FeltError as error:
        command = f"felt verify --table {spectator.table} --round {events[0].round}"
        mark = Mark(Proof.UNPROVEN, "The shuffle is not checked", "not checked")
        return Finding(mark, f"{error} The host can check it with: {command}")
    if verdict.proof is Proof.VERIFIED:
        return Finding(Mark(verdict.proof, "✓ Verified", "✓"), " ".join((_AS_A_SPECTATOR, *verdict.notes)))
    (proofs := Proofs()).take([verdict])
    assert proofs.mark
    return Finding(proofs.mark, proofs.alarm or str(verdict))


async def _with_history(spectator: Player, events: list[Event]) -> list[Event]:
    """The round, after the rest of its shoe so far, and the shoe before, whose end shows some cheats."""
    if _last_shuffle(events) is None:
        if not (earlier := await _since_shuffle(spectator, events[0].seq - 1)):
            raise FeltError(_OUT_OF_REACH)
        events = earlier + events
    return await _since_shuffle(spectator, events[0].seq - 1) + events


async def _since_shuffle(spectator: Player, last: int) -> list[Event]:
    """The rounds up to event `last` from the latest with a new shoe; nothing, if that is out of reach."""
    events: list[Event] = []
    for reach in _REACHES:
        until = events[0].seq - 1 if events else last
        events[:0] = [event async for event in whole_rounds(spectator, max(0, last - reach), until)]
        if filled := _last_shuffle(events):
            return [event for event in events if event.round >= filled.round]
    return []


def _last_shuffle(events: list[Event]) -> Shuffled | None:
    shuffles = (event for event in reversed(events) if isinstance(event, Shuffled))
    return next((event for event in shuffles if event.source is CardSource.NEW_SHOE), None)


async def _verdict(spectator: Player, events: list[Event]) -> Verdict:
    """Of the round that `events` end with, reading on until its shoe retires."""
    verifier, number, seq = Verifier(), events[-1].round, events[0].seq - 1
    verifier.begin(rules_of_round(spectator, events), None)
    # These may be today's rules, so a shoe with no commitment may have been no fault in its day.
    verifier.is_random = None if verifier.is_random else False

    def add(event: Event) -> None:
        nonlocal seq
        if event.seq != (seq := seq + 1):  # a gap would pass for a cheat
            raise FeltError(_OUT_OF_REACH)
        verifier.add(event)

    for event in events:
        add(event)
    head = session_of(spectator).connection.head
    async for event in whole_rounds(spectator, seq, min(head, seq + _REACH_EVENTS)):
        add(event)
        verdict = verifier.verdicts.get(number)
        if isinstance(event, RoundOpened) and verdict and verdict.proof is not Proof.PENDING:
            return verdict
    verdict = verifier.verdicts.get(number)
    if verdict is None or (verdict.proof is Proof.PENDING and seq < head):
        raise FeltError(_OUT_OF_REACH)
    return verdict
