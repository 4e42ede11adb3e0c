"""A format is how a table is run, whatever its game: when a round starts, who comes and goes, and the end."""

from felt.engine.formats.cash_game import CashGame
from felt.engine.formats.confirm_each_round import Format
from felt.engine.formats.freezeout import Freezeout
from felt.engine.formats.tournament_table import TournamentTable
from felt.engine.interface.rules import Rules

FORMATS: dict[str, type[Format]] = {
    "confirm each round": Format,
    "cash game": CashGame,
    "freezeout": Freezeout,
    "tournament": TournamentTable,
}


def format_of(rules: Rules) -> type[Format]:
    return FORMATS[rules._format_name()]
