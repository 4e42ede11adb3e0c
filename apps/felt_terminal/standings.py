"""A tournament's standings, laid out for a terminal."""

from felt.engine.tournament.standings import Standings
from felt.presentation.standings import facts, rows, title
from felt_terminal.screen import Screen


def table_of(standings: Standings) -> tuple[list[str], list[list[str | int]]]:
    """The headings and the rows, without the columns in which nobody has anything."""
    players = rows(standings)
    columns: dict[str, list[str | int]] = {
        "Place": [row.place if standings.began else "" for row in players],
        "Name": [row.name for row in players],
        "Chips": ["" if row.chips is None else row.chips for row in players],
        "Table": [row.table or "" for row in players],
        "Prize": [row.prize or "" for row in players],
        "": ["away" if row.away else "out" if standings.stacks and not row.table else "" for row in players],
    }
    used = {heading: cells for heading, cells in columns.items() if any(cell != "" for cell in cells)}
    return list(used), [list(row) for row in zip(*used.values(), strict=True)]


def print_standings(screen: Screen, standings: Standings, heading: str = "") -> None:
    screen.say(heading or title(standings), "bold")
    for label, words in facts(standings):
        screen.say(f"{label:9}{words}")
    headings, players = table_of(standings)
    if players:
        screen.say()
        screen.table(headings, players)
