"""Writing a logged hand as PHH."""

import json
from collections.abc import Sequence

from felt.engine.interface.events import Event
from felt.games.poker import events as e
from felt.games.poker.finished_hand import FinishedHand, finished_hand

_VARIANTS = {"holdem": "NT", "omaha": "PO"}
_VERBS = {"fold": "f", "check": "cc", "call": "cc", "raise": "cbr"}


def write_hand(events: Sequence[Event]) -> str | None:
    """One round of a poker table, or a view of it. None unless a hand was played to its end."""
    if (hand := finished_hand(events)) is None:
        return None
    rules, results, (small, big) = hand.rules, hand.results.values(), hand.dealt.blinds
    seats = list(hand.results)
    if len(seats) == 2:  # heads-up, PHH lists antes and blinds in reverse
        seats.reverse()
    blinds = {hand.small_blind: small, hand.big_blind: big}
    blinds |= {event.seat: -big for event in hand.events if isinstance(event, e.Posted) and event.out_of_turn}
    fields = {
        "variant": _VARIANTS[rules.game],
        "ante_trimming_status": bool(rules.ante),
        "antes": [rules.ante or (rules.big_blind_ante if seat == hand.big_blind else 0) for seat in seats],
        "blinds_or_straddles": [blinds.get(seat, 0) for seat in seats],
        "min_bet": big,
        "starting_stacks": [result.chips - result.net for result in results],
        "actions": _actions(hand),
        "hand": hand.dealt.round,
        "players": [result.name for result in results],
        "finishing_stacks": [result.chips for result in results],
        "_table": hand.start.table,
    }
    if hand.small_blind is None:
        fields["_dead_small_blind"] = small
    # For strings, whole numbers, booleans and lists of them, JSON is also TOML.
    return "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())


def _actions(hand: FinishedHand) -> list[str]:
    who = {seat: f"p{number}" for number, seat in enumerate(hand.results, 1)}
    actions = [f"d dh {who[hole.seat]} {''.join(hole.cards)}" for hole in hand.dealt.hands]
    # By custom, hands are shown as soon as the betting is over. But nobody mucks before the board is out.
    shown_at, has_muck = len(actions), any(isinstance(event, e.Mucked) for event in hand.events)
    for event in hand.events:
        match event:
            case e.Folded() | e.Checked() | e.Called() | e.Raised():
                to = f" {event.to}" if isinstance(event, e.Raised) else ""
                actions.append(f"{who[event.seat]} {_VERBS[event.action]}{to}")
                shown_at = len(actions)
            case e.Turned():
                actions.append(f"d db {''.join(event.cards)}")
                shown_at = len(actions) if has_muck else shown_at
            case e.Showed() | e.Mucked():
                cards = f" {''.join(event.cards)}" if isinstance(event, e.Showed) else ""
                actions.insert(shown_at, f"{who[event.seat]} sm{cards}")
                shown_at += 1
    return actions
