"""The rule sets that a room offers."""

from collections.abc import Mapping, Sequence

from pydantic import ValidationError

from felt.base.errors import BadInputError, first_fault, shown, unknown
from felt.base.limits import MAX_RULES_NAME_CHARACTERS
from felt.base.records import Model
from felt.engine.fit import RULES_NAME
from felt.engine.interface.rules import Rules
from felt.engine.registry import DEFAULT_RULES, AnyRules, installed_games, load_failures, presets


class Menu(Model, frozen=True):
    default: str
    rules: dict[str, AnyRules]
    off: dict[str, str] = {}  # rule sets that this machine cannot deal, and why


def build_menu(
    sections: Mapping[str, object], default: str = DEFAULT_RULES, offer: Sequence[str] | None = None
) -> Menu:
    """The presets, and the `[rules.NAME]` sections of the settings; or only those that `offer` names."""
    rules, off = dict(presets()), {}
    for name, section in sections.items():
        if not RULES_NAME.fullmatch(name):
            raise BadInputError(
                f"{shown(name)} cannot name rules; "
                f"use up to {MAX_RULES_NAME_CHARACTERS} letters, digits, - and _."
            )
        if not isinstance(section, Mapping):
            raise BadInputError(f"Rule fields such as {shown(name)} belong in a section [rules.NAME].")
        if load_failures() and section.get("base", DEFAULT_RULES) not in list(presets()):
            off[name] = " ".join(load_failures().values())[:300]  # its base may be a preset of one of those
            continue
        try:
            rules[name] = build_rules({"base": name if name in presets() else DEFAULT_RULES, **section})
        except BadInputError as error:
            raise BadInputError(f"In [rules.{name}]: {error}") from None
    if default not in rules | off:
        raise unknown("rule set", default, rules)
    off |= {
        name: why for name, each in rules.items() if (why := installed_games()[each.game]._why_unavailable())
    }
    if offer is not None:
        _check_offer(offer, default, list(rules | off))
        rules = {name: rules[name] for name in offer if name in rules}
        off = {name: off[name] for name in offer if name in off}
        if default not in offer:
            default = next((name for name in offer if name not in off), offer[0])
    if default in off:
        raise BadInputError(off[default])
    return Menu(default=default, rules={name: rules[name] for name in rules if name not in off}, off=off)


def _check_offer(offer: Sequence[str], default: str, known: list[str]) -> None:
    if isinstance(offer, str) or not offer:
        raise BadInputError('offer is a list of one or more rule sets, such as ["cash", "vegas"].')
    for name in offer:
        if name not in known:
            raise BadInputError(f"In offer: {unknown('rule set', name, known)}")
    if default not in (*offer, DEFAULT_RULES):
        raise BadInputError(f"default_rules is {shown(default)}, so offer must name it too.")


def build_rules(section: Mapping[str, object], bases: Mapping[str, Rules] | None = None) -> Rules:
    """The rules that `base` names, with the other fields changed."""
    changes, bases = dict(section), bases or presets()
    base = str(changes.pop("base", DEFAULT_RULES))
    if base not in bases:
        raise unknown("base", base, bases)
    preset = bases[base]
    fields = [field for field in type(preset).model_fields if field != "game"]
    for field in changes:
        if field not in fields:
            raise unknown("rule", field, ["base", *fields])
    try:
        rules = preset.model_validate(preset.model_dump() | changes)
    except ValidationError as error:
        raise BadInputError(f"{first_fault(error)}.") from None
    for field in changes:
        if reason := rules._why_unused(field):
            raise BadInputError(f"{field}: {reason}.")
    return rules


def rules_of_table(table: str) -> str:
    """`vegas-2` plays `vegas`."""
    return table.rpartition("-")[0]


def table_order(table: str) -> tuple[str, int, str]:
    """Sorts `vegas-2` before `vegas-10`."""
    return rules_of_table(table), len(table), table
