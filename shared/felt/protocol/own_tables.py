"""What a player may choose for a table of their own.

Chips come from the house only by a game's odds and the size of its bets. So the odds cannot be chosen, and
bets only within the limits that the host has set. Blinds are free, since they pass between players.
"""

from collections.abc import Mapping

from pydantic import ValidationError

from felt.base.errors import Code, RefusedError, first_fault, nearest, shown
from felt.base.limits import MAX_BET
from felt.engine.interface.rules import Rules

_CLOCKS = {
    "turn_seconds": (5, 300),
    "time_bank_seconds": (0, 600),
    "ready_seconds": (5, 300),
    "pause_seconds": (1, 60),
}
_BLINDS = {
    "small_blind": (0, MAX_BET),
    "big_blind": (1, MAX_BET),
    "ante": (0, MAX_BET),
    "min_buy_in": (1, MAX_BET),
    "max_buy_in": (1, MAX_BET),
}


def own_choices(base: Rules) -> dict[str, tuple[int, int]]:
    """The fields of these rules that an opener may change, each with its least and most."""
    choices = dict(_BLINDS) if hasattr(base, "big_blind") else {}
    if (bets := base.bet_limits())[1]:
        choices |= {"min_bet": bets, "max_bet": bets}
    if base.min_players < base.seats:
        choices["seats"] = base.min_players, base.seats
    choices |= _CLOCKS
    del choices["ready_seconds" if base._format_name() == "cash game" else "pause_seconds"]
    return {field: span for field, span in choices.items() if field in type(base).model_fields}


def own_rules(base: Rules, asked: Mapping[str, object]) -> Rules:
    """The rules with these fields changed, or a RefusedError. A field may always be given as it is."""
    fields = {name: getattr(base, name) for name in type(base).model_fields}
    changes = {name: value for name, value in asked.items() if name not in fields or value != fields[name]}
    choices = own_choices(base)
    for name, value in changes.items():
        if name not in choices:
            match = None if name in fields else nearest(name, choices)
            advice = f"did you mean '{match}'?" if match else f"choose from {', '.join(choices)}."
            raise _bad(f"A player cannot set {shown(name)} at such a table; {advice}")
        least, most = choices[name]
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
            raise _bad(f"At a table of your own, {name} is a number from {least:,} to {most:,}.")
    try:
        rules = base.model_validate(base.model_dump() | changes)
    except ValidationError as error:
        raise _bad(f"{first_fault(error)}.") from None
    most_chips = rules.buy_in_limits()[1]
    if changes and most_chips and getattr(rules, "big_blind", 0) > most_chips:
        raise _bad(f"The big blind is at most max_buy_in, which is {most_chips:,}.")
    return rules


def _bad(message: str) -> RefusedError:
    return RefusedError(Code.BAD_REQUEST, message)
