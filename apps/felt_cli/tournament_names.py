"""Which tournament a name on the command line means."""

from collections.abc import Mapping

from felt.base.errors import FeltError, unknown
from felt.engine.tournament.names import first_table
from felt.engine.tournament.standings import Standings


def tournament_named(name: str, found: Mapping[str, Standings]) -> Standings:
    """A table's name stands for the latest that was played there."""
    if name in found:
        return found[name]
    held_there = [each for each in found.values() if first_table(each.name) == name.partition(".")[0]]
    if held_there:
        return held_there[-1]
    if not found:
        raise FeltError("Nobody has entered a tournament or a freezeout yet.")
    raise FeltError(str(unknown("tournament", name, found)))
