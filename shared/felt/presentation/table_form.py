"""The form with which a player opens a table of their own. Every front end shows these fields."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from felt.base.errors import BadInputError, RefusedError, shown
from felt.engine.interface.rules import Rules
from felt.protocol.own_tables import own_choices, own_rules

_NUMBER = r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})"
_ONE = re.compile(rf"{_NUMBER}(?: ?s(?:ec(?:onds?)?)?)?", re.ASCII)
_MINUTES = re.compile(rf"{_NUMBER}(?: ?m(?:in(?:ute)?s?)?)?", re.ASCII)
_TWO = re.compile(rf"{_NUMBER}(?: ?(?:/|-|\u2013|to|\.\.) ?| ){_NUMBER}", re.ASCII)
_MAX_CHARACTERS = 64


class FormError(BadInputError):
    """`field` is the name of the one to mend."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class FormField:
    """A line of text. `default` is what the rule set has, written as it would be typed."""

    name: str
    label: str
    default: str
    hint: str


@dataclass(frozen=True)
class _Line:
    label: str
    hint: str
    rules: tuple[str, ...]  # the rule fields that it sets; of two, the smaller first
    joint: str = "-"
    blank_at_zero: bool = False  # which leaves the choice to Felt


_LINES = {
    "players": _Line(
        "Players", "how many it starts with, or blank for a full table", ("players",), blank_at_zero=True
    ),
    "entry": _Line("Entry", "chips from the bank, such as 100", ("entry",)),
    "stack": _Line("Stack", "tournament chips, such as 5000", ("stack",)),
    "length": _Line("Length", "minutes in all, such as 120", ("length_minutes",), blank_at_zero=True),
    "level": _Line(
        "Level", "minutes for each, or blank to suit the length", ("level_minutes",), blank_at_zero=True
    ),
    "reentries": _Line("Re-entry", "times for each player, such as 1", ("reentries",)),
    "blinds": _Line("Blinds", "small and big, such as 5/10", ("small_blind", "big_blind"), "/"),
    "buy_ins": _Line("Buy-in", "least and most, such as 200-1000", ("min_buy_in", "max_buy_in")),
    "bets": _Line("Bets", "least and most, such as 10-500", ("min_bet", "max_bet")),
    "seats": _Line("Seats", "how many at a table, such as 6", ("seats",)),
    "clock": _Line("Clock", "seconds for a move, such as 30", ("turn_seconds",)),
}
FIELD_NAMES = tuple(_LINES)


def form_for(rules: Rules) -> list[FormField]:
    """The fields that follow the choice of a rule set. Whether the table is private is asked besides."""
    return [
        FormField(name, line.label, _written(line, rules), line.hint)
        for name, line in _LINES.items()
        if all(rule in own_choices(rules) for rule in line.rules)
    ]


def read_form(rules: Rules, typed: Mapping[str, str | None]) -> dict[str, int]:
    """The rule fields that differ from `rules`. A field that is blank or missing keeps its default."""
    defaults = {field.name: field.default for field in form_for(rules)}
    changes: dict[str, int] = {}
    for name, line in _LINES.items():
        if not (text := (typed.get(name) or "").strip()) or text == defaults.get(name):
            continue
        if name not in defaults:
            raise FormError(name, f"This game has no {line.label.lower()} to choose.")
        given = zip(line.rules, read_field(name, text), strict=True)
        changes |= {rule: value for rule, value in given if value != getattr(rules, rule)}
    _check(rules, changes)
    return changes


def read_field(name: str, text: str) -> tuple[int, ...]:
    """One field's numbers. For a least and a most, one number is both; a lone blind is the big one."""
    line = _LINES[name]
    plain = " ".join(unicodedata.normalize("NFKC", text[: _MAX_CHARACTERS + 1]).lower().split())
    one = _MINUTES if line.rules[0].endswith("_minutes") else _ONE
    match = one.fullmatch(plain) or (_TWO.fullmatch(plain) if len(line.rules) == 2 else None)
    if match is None or len(text) > _MAX_CHARACTERS:
        raise FormError(name, f"{line.label}: {shown(text)} will not do; give {line.hint}.")
    numbers = tuple(int(number.replace(",", "")) for number in match.groups())
    if len(numbers) < len(line.rules):
        numbers = (numbers[0] // 2 if name == "blinds" else numbers[0], numbers[0])
    if numbers[0] > numbers[-1]:
        raise FormError(name, f"{line.label}: the smaller number comes first.")
    return numbers


def _written(line: _Line, rules: Rules) -> str:
    values = [getattr(rules, rule) for rule in line.rules]
    if line.blank_at_zero and not any(values):
        return ""
    return line.joint.join(str(value).removesuffix(".0") for value in values)


def _check(rules: Rules, changes: Mapping[str, int]) -> None:
    """The room checks again; here a fault is put to the field that holds it, in the form's own words."""
    for name, line in _LINES.items():
        for rule in (rule for rule in line.rules if rule in changes):
            least, most = own_choices(rules)[rule]
            if not least <= changes[rule] <= most:
                raise FormError(name, f"{line.label}: give from {least:,} to {most:,}.")
    fields = {**dict(rules), **changes}
    has_buy_ins = "min_buy_in" in own_choices(rules)
    if has_buy_ins and rules.tournament_pause() and fields["min_buy_in"] != fields["max_buy_in"]:
        raise FormError("buy_ins", "Buy-in: in a tournament all start equal, so give one number.")
    if has_buy_ins and changes and (big := fields["big_blind"]) > (least := fields["min_buy_in"]):
        raise FormError("buy_ins", f"Buy-in: the least, {least:,}, does not cover a big blind of {big:,}.")
    try:
        own_rules(rules, changes)
    except RefusedError as refusal:
        changed = next(name for name, line in _LINES.items() if changes.keys() & line.rules)
        raise FormError(changed, refusal.message) from None
