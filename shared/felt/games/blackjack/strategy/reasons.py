"""The reason for a move, in words, from the values of the moves."""

from collections.abc import Mapping

from felt.engine.interface.bot import Advice

_UNIT = "These are average gains, in bets."
DOING = {
    "hit": "hitting",
    "stand": "standing",
    "double": "doubling",
    "split": "splitting",
    "surrender": "surrendering",
    "insure": "insuring",
    "decline": "declining",
}


def signed(number: float, digits: int = 3) -> str:
    return f"{number:+z,.{digits}f}".replace("-", "\N{MINUS SIGN}")


def best_of(values: Mapping[str, float]) -> str:
    return max(values, key=values.__getitem__)


def compared(values: Mapping[str, float], action: str) -> str:
    """The move's value against that of the best other move, with the digits that it takes to part them."""
    others = {move: value for move, value in values.items() if move != action}
    if not others:
        return f"{signed(values[action])}, and there is no other move"
    own, rival = values[action], best_of(others)
    digits = next((n for n in (3, 4, 5) if signed(own, n) != signed(others[rival], n)), 3)
    return f"{signed(own, digits)} against {signed(others[rival], digits)} for {DOING[rival]}"


def explained(values: Mapping[str, float], action: str, how: str = "") -> Advice:
    return Advice(action, f"{action.capitalize()}{how}: {compared(values, action)}. {_UNIT}")
