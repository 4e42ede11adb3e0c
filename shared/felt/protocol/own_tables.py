"""What a player may choose for a table of their own.

Chips come from the house only by a game's odds and the size of its bets. So the odds cannot be chosen, and
bets only within the limits that the host has set. Blinds are free, since they pass between players.
"""

from collections.abc import Mapping

from pydantic import ValidationError

from felt.base.errors import Code, RefusedError, first_fault, nearest, shown
from felt.base.limits import MAX_BET, MAX_ENTRANTS, MAX_LEVELS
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
_TOURNAMENT = {
    "entry": (1, MAX_BET),
    "stack": (1, MAX_BET),
    "players": (0, MAX_ENTRANTS),  # 0 is one full table
    "level_minutes": (0, 120),
    "level_hands": (0, 1000),
    "length_minutes": (0, 24 * 60),
    "break_every": (0, MAX_LEVELS),
    "break_minutes": (0, 120),
    "late_entry_level": (0, MAX_LEVELS),
    "reentries": (0, 10),
}
_TOURNAMENT_OTHERS = ("levels", "payouts", "big_blind_pays_ante")  # no numbers, and the rules bound them


def is_tournament(rules: Rules) -> bool:
    return rules._format_name() == "tournament"


def own_choices(base: Rules) -> dict[str, tuple[int, int]]:
    """The numbers in these rules that an opener may change, each with its least and most."""
    choices = dict(_TOURNAMENT if is_tournament(base) else _BLINDS if hasattr(base, "big_blind") else {})
    if (bets := base.bet_limits())[1]:
        choices |= {"min_bet": bets, "max_bet": bets}
    if base.min_players < base.seats:
        choices["seats"] = base.min_players, base.seats
    choices |= _CLOCKS
    del choices["ready_seconds" if base._format_name() in ("cash game", "tournament") else "pause_seconds"]
    return {field: span for field, span in choices.items() if field in type(base).model_fields}


def own_rules(base: Rules, asked: Mapping[str, object]) -> Rules:
    """The rules with these fields changed, or a RefusedError. A field may always be given as it is."""
    fields = {name: getattr(base, name) for name in type(base).model_fields}
    changes = {name: value for name, value in asked.items() if name not in fields or value != fields[name]}
    choices, others = own_choices(base), _TOURNAMENT_OTHERS if is_tournament(base) else ()
    for name, value in changes.items():
        if name in others:
            continue
        if name not in choices:
            match = None if name in fields else nearest(name, [*choices, *others])
            advice = f"did you mean '{match}'?" if match else f"choose from {', '.join([*choices, *others])}."
            raise _bad(f"A player cannot set {shown(name)} at such a table; {advice}")
        least, most = choices[name]
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
            raise _bad(f"At a table of your own, {name} is a number from {least:,} to {most:,}.")
    try:
        rules = base.model_validate(base.model_dump() | _displaced_by(changes, asked) | changes)
    except ValidationError as error:
        raise _bad(f"{first_fault(error)}.") from None
    most_chips = rules.buy_in_limits()[1]
    if changes and most_chips and not is_tournament(base) and getattr(rules, "big_blind", 0) > most_chips:
        raise _bad(f"The big blind is at most max_buy_in, which is {most_chips:,}.")
    return rules


def _displaced_by(changes: Mapping[str, object], asked: Mapping[str, object]) -> dict[str, int]:
    """The host's fields that make no sense beside the opener's, and that the opener need not know of."""
    displaced = {
        "level_minutes": changes.get("level_hands"),
        "level_hands": changes.get("level_minutes"),
        "break_minutes": changes.get("break_every") == 0,
    }
    return {name: 0 for name, is_displaced in displaced.items() if is_displaced and name not in asked}


def _bad(message: str) -> RefusedError:
    return RefusedError(Code.BAD_REQUEST, message)
