"""Reading what a caller asks of an arena: its rules, and who sits there with what."""

from collections.abc import Mapping, Sequence
from numbers import Integral

from felt.base.errors import BadInputError, FeltError, shown, unknown
from felt.base.limits import MAX_CHIPS, OPENING_CHIPS
from felt.engine.interface.game import Entrant
from felt.engine.interface.rules import Rules
from felt.engine.menu import build_rules
from felt.engine.registry import DEFAULT_RULES, game_named, presets
from felt.engine.tournament.rules import TournamentRules
from felt.engine.tournament.schedule import first_rules

RulesAsked = str | Mapping[str, object] | Rules


def read_rules(rules: RulesAsked) -> tuple[str, Rules]:
    """The rules, and a name for them in a log."""
    if isinstance(rules, Rules):
        name, found = rules.game, rules
    elif isinstance(rules, Mapping):
        name, found = str(rules.get("base", DEFAULT_RULES)), build_rules(rules)
    elif isinstance(rules, str) and rules in presets():
        name, found = rules, presets()[rules]
    else:
        raise unknown("preset", str(rules), presets())
    if isinstance(found, TournamentRules) and found.tournament and found is not rules:
        found = first_rules(found)  # a table's own have their level's blinds already
    if reason := game_named(found.game)._why_unavailable():
        raise FeltError(reason)
    return name, found


def whole_number(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise BadInputError(f"{what} is a whole number, and not {shown(repr(value))}.")
    return int(value)


def read_names(rules: Rules, players: int | Sequence[str]) -> tuple[str, ...]:
    named = isinstance(players, list | tuple)
    count = len(players) if named else whole_number(players, "The number of players")  # type: ignore[arg-type]
    if not rules.min_players <= count <= rules.seats:
        span = f"{rules.min_players} to " if rules.min_players < rules.seats else ""
        raise BadInputError(f"These rules are for {span}{rules.seats} players, and not {count}.")
    names = tuple(players) if named else tuple(f"player{seat}" for seat in range(count))  # type: ignore[arg-type]
    if not all(isinstance(name, str) and name for name in names) or len(set(names)) < count:
        raise BadInputError("Give each player a name of their own.")
    return names


def usual_stack(rules: Rules) -> int:
    """The largest buy-in; or where there is none, enough to split and double the largest bet."""
    if isinstance(rules, TournamentRules) and rules.tournament:
        return rules.stack
    least, most = rules.buy_in_limits()
    return most or max(OPENING_CHIPS, least, 10 * rules.bet_limits()[1])


def read_stacks(rules: Rules, stacks: int | Sequence[int], players: int) -> tuple[int, ...]:
    """They need not be within the buy-in's limits, since play takes a stack beyond those."""
    each = tuple(whole_number(chips, "A stack") for chips in for_each_seat(stacks, players, "stack"))
    if not all(0 <= chips <= MAX_CHIPS for chips in each):
        raise BadInputError(f"A stack is from 0 to {MAX_CHIPS:,} chips.")
    if sum(_can_play(rules, chips) for chips in each) < rules.min_players:
        raise BadInputError(
            f"A round takes {rules.min_players} with chips to play, and the stacks are {each}."
        )
    return each


def _can_play(rules: Rules, chips: int) -> bool:
    return chips >= max(rules.bet_limits()[0], min(rules.buy_in_limits()[0], 1))


def for_each_seat(value: object, players: int, what: str) -> Sequence[object]:
    if not hasattr(value, "__len__") or isinstance(value, str):
        return (value,) * players
    each: tuple[object, ...] = tuple(value)  # type: ignore[arg-type]
    if len(each) != players or isinstance(value, Mapping):
        raise BadInputError(f"Give one {what} for all, or a list of {players}, one for each seat.")
    return each


class Seating:
    """Who plays a round from these stacks, with the smallest bet. One who cannot pay sits it out."""

    def __init__(self, rules: Rules, names: Sequence[str], chips: tuple[int, ...]) -> None:
        least = rules.bet_limits()[0]
        self.chips = chips
        self.seats = tuple(seat for seat, stack in enumerate(chips) if _can_play(rules, stack))
        self.entrants = [Entrant(seat, names[seat], seat + 1, chips[seat], least) for seat in self.seats]
        self.bets = (least,) * len(names)
