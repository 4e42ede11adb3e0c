import json
from collections.abc import Mapping

from rich.console import Console
from rich.text import Text

from felt.base.chart_cache import on_disk
from felt.cards.odds.ranks import RANKS, VALUES
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.chart import HARD_TOTALS, SOFT_TOTALS, UP_CARDS, Column, edge_pct
from felt.games.blackjack.strategy.values import best_edge_pct, column
from felt.presentation.displays import in_words
from felt_cli import options
from felt_cli.blackjack_options import BlackjackRuleSet, chosen_rules
from felt_terminal.screen import Screen

_COLOURS = {"H": "white", "S": "yellow", "D": "green", "P": "cyan", "R": "magenta"}
_LEGEND = {
    "H": "hit",
    "S": "stand",
    "Dh": "double, else hit",
    "Ds": "double, else stand",
    "Rh": "surrender, else hit",
    "Rs": "surrender, else stand",
    "P": "split",
    "Rp": "surrender, else split",
    "R": "surrender, else as the total",
    "-": "as the total, without surrender",
}


def odds(
    rules: BlackjackRuleSet = None, as_json: options.Json = False, config: options.Config = None
) -> None:
    name, table = chosen_rules(config, rules)
    columns = {up: column(table, up, on_disk) for up in VALUES}
    if as_json:
        print(json.dumps({"edge_pct": best_edge_pct(table, on_disk), "chart": _chart_rows(columns)}))
    else:
        _show_odds(name, table, columns)


def _chart_rows(columns: Mapping[int, Column]) -> dict[str, dict[str, str]]:
    """Each row's cells in one string, against 2 to T and then A."""
    across = [columns[up] for up in UP_CARDS]
    return {
        "hard": {str(total): " ".join(column.hard[total] for column in across) for total in HARD_TOTALS},
        "soft": {str(total): " ".join(column.soft[total] for column in across) for total in SOFT_TOTALS},
        "pair": {RANKS[card - 1]: " ".join(column.pair[card] for column in across) for card in UP_CARDS},
    }


def _show_odds(name: str, rules: BlackjackRules, columns: Mapping[int, Column]) -> None:
    screen, rows = Screen(), _chart_rows(columns)
    console = Console(highlight=False, soft_wrap=True, color_system=None if screen.plain else "auto")
    screen.say(f"{name}: {in_words(rules)}")
    used = set()
    for part, lines in rows.items():
        if part == "pair" and not any(set(line) - set("- ") for line in lines.values()):
            continue
        screen.say()
        screen.say(f"{part:<6}" + "".join(f" {RANKS[up - 1]:<3}" for up in UP_CARDS).rstrip(), "bold")
        for label, line in _merged(lines) if part != "pair" else [(f"{c} {c}", lines[c]) for c in lines]:
            used.update(cells := line.split())
            row = Text.assemble(f"{label:<6}", *(_cell(cell) for cell in cells))
            if screen.plain:
                row.rstrip()
            console.print(row)
    screen.say()
    for cell in filter(used.__contains__, _LEGEND):
        console.print(Text.assemble(_cell(cell), " ", _LEGEND[cell]))
    best = edge_pct([columns[up].best_value for up in VALUES])
    by_chart = edge_pct([columns[up].chart_value for up in VALUES])
    screen.say()
    edges = f"House edge from a fresh shoe: {best:.3f}% at best play, and {by_chart:.3f}% by this chart."
    screen.say(f"{edges} Below 0 the player has the edge." if best < 0 else edges, "bold")


def _merged(lines: Mapping[str, str]) -> list[tuple[str, str]]:
    """The rows at either end that are all alike become one."""
    rows = list(lines.items())
    low = next((at for at, (_, line) in enumerate(rows) if line != rows[0][1]), len(rows))
    high = next((at for at in range(len(rows), low, -1) if rows[at - 1][1] != rows[-1][1]), low)
    groups = [rows[:low], *([row] for row in rows[low:high]), rows[high:]]
    return [("-".join(dict.fromkeys((g[0][0], g[-1][0]))), g[0][1]) for g in groups if g]


def _cell(cell: str) -> Text:
    return Text(f" {cell:<3}", f"black on {_COLOURS[cell[0]]}" if cell[0] in _COLOURS else "dim")
