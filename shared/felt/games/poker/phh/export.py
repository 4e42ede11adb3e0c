"""Writing a logged hand as PHH."""

import json
from collections.abc import Sequence

from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event, Settled
from felt.games.poker import events as e
from felt.games.poker.rules import HoldemRules

_VERBS = {"fold": "f", "check": "cc", "call": "cc", "raise": "cbr"}


def write_hand(events: Sequence[Event]) -> str | None:
    """One round of a hold'em table, or a view of it. None unless a hand was played to its end."""
    opened = events[0]
    assert isinstance(opened, RoundOpened) and opened.start and isinstance(opened.start.rules, HoldemRules)
    rules, results = opened.start.rules, {event.seat: event for event in events if isinstance(event, Settled)}
    if not results:
        return None
    dealt = next(event for event in events if isinstance(event, e.HoldemDealt))
    order, others = [results[hand.seat] for hand in dealt.hands], [0] * (len(dealt.hands) - 2)
    fields = {
        "variant": "NT",
        "ante_trimming_status": bool(rules.ante),
        "antes": [rules.ante] * len(order) if rules.ante else [0, rules.big_blind_ante, *others],
        "blinds_or_straddles": [*dealt.blinds, *others],
        "min_bet": dealt.blinds[1],
        "starting_stacks": [result.chips - result.net for result in order],
        "actions": _actions(events, dealt),
        "hand": opened.round,
        "players": [result.name for result in order],
        "finishing_stacks": [result.chips for result in order],
        "_table": opened.start.table,
    }
    # For strings, whole numbers, booleans and lists of them, JSON is also TOML.
    return "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())


def _actions(events: Sequence[Event], dealt: e.HoldemDealt) -> list[str]:
    who = {hand.seat: f"p{number}" for number, hand in enumerate(dealt.hands, 1)}
    actions = [f"d dh {who[hand.seat]} {''.join(hand.cards)}" for hand in dealt.hands]
    shown_at = len(actions)  # by custom, hands are shown as soon as the betting is over
    for event in events:
        match event:
            case e.Folded() | e.Checked() | e.Called() | e.Raised():
                to = f" {event.to}" if isinstance(event, e.Raised) else ""
                actions.append(f"{who[event.seat]} {_VERBS[event.action]}{to}")
                shown_at = len(actions)
            case e.Turned():
                actions.append(f"d db {''.join(event.cards)}")
            case e.Showed():
                actions.insert(shown_at, f"{who[event.seat]} sm {''.join(event.cards)}")
                shown_at += 1
    return actions
