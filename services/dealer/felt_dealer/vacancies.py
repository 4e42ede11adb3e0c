"""Which tables have a place for a newcomer, kept so that finding one does not search them all."""

from bisect import bisect_left
from collections import defaultdict

from felt.engine.commands import Sit
from felt.engine.menu import table_order
from felt.engine.table import Table


class Vacancies:
    def __init__(self) -> None:
        # Each by the name of its rules.
        self._empty: defaultdict[str, list[tuple[str, int, str]]] = defaultdict(list)  # in order
        self._with_company: defaultdict[str, dict[str, Table]] = defaultdict(dict)
        self._full_with_bots: defaultdict[str, dict[str, Table]] = defaultdict(dict)

    def note(self, table: Table, *, takes_newcomers: bool) -> None:
        state = table.state
        name, rules = state.name, state.rules_name
        empty, place = self._empty[rules], table_order(name)
        index = bisect_left(empty, place)
        empty[index : index + (empty[index : index + 1] == [place])] = (
            [place] if takes_newcomers and not state.seats else []
        )
        self._with_company[rules].pop(name, None)
        self._full_with_bots[rules].pop(name, None)
        if not takes_newcomers:
            return
        if state.seats and table.free_seats:
            self._with_company[rules][name] = table
        elif table.bots_to_spare():
            self._full_with_bots[rules][name] = table

    def best(self, rules: str, sit: Sit, *, alone: bool) -> str | None:
        """Company comes first, so that two who want a duel meet."""
        if not alone:
            shared = [*self._with_company[rules].values()]
            shared += () if sit.bot else self._full_with_bots[rules].values()
            names = (
                t.state.name for t in shared if t.format.size_to_log(sit.players) in (None, t.format.size)
            )
            if name := min(names, key=table_order, default=None):
                return name
        return self._empty[rules][0][-1] if self._empty[rules] else None
