"""Colours, cards and key caps. All of it is `Text`, so that nothing a player wrote is read as markup."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from felt.base.errors import printable
from felt.cards import Card
from felt.engine.interface.sentences import face

GOLD, FAINT, GOOD, BAD = "#ffd75f", "#9cb3a6", "#87e08a", "#ff8f87"
CHAT = "#8fd7ff"
_PAPER, _BACK = "#f7f4ea", "#4a6fb5"
_KEY_NAMES = {"enter": "Enter", "escape": "Esc", "tab": "Tab", "up": "↑↓"}


def list_css(screen: str) -> str:
    """For a screen's list of rows."""
    return f"""
    {screen} DataTable {{ height: 1fr; background: #123d2c; overflow-x: hidden; }}
    {screen} DataTable:focus {{ background-tint: transparent; }}
    {screen} DataTable > .datatable--header {{ background: #123d2c; color: {FAINT}; text-style: none; }}
    {screen} DataTable:focus > .datatable--header {{ background-tint: transparent; }}
    {screen} DataTable:focus > .datatable--cursor {{ background: {GOLD}; color: #111111; }}
    """


def words(line: str, style: str = "") -> Text:
    return Text().append(printable(line), style)


def card(dealt: str, margin: str = "") -> Text:
    if dealt == Card.HIDDEN:
        return words(f"{margin}░░{margin}", f"{_PAPER} on {_BACK}")
    colour = "#c4161c" if dealt[1] in "hd" else "#111111"
    return words(f"{margin}{face(dealt)}{margin}", f"bold {colour} on {_PAPER}")


def cards(hand: Iterable[Card]) -> Text:
    return Text(" ").join(card(dealt) for dealt in hand)


def large_cards(hand: Sequence[Card]) -> list[Text]:
    """Three lines, all of one width."""
    faces = [card(dealt, " ") for dealt in hand]

    def edge(block: str) -> Text:
        return Text(" ").join(
            words(block * drawn.cell_len, _BACK if dealt == Card.HIDDEN else _PAPER)
            for dealt, drawn in zip(hand, faces, strict=True)
        )

    return [edge("▄"), Text(" ").join(faces), edge("▀")]


def fitted(text: Text, width: int) -> Text:
    text = text.copy()
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def spread(left: Text, right: Text, width: int) -> Text:
    return fitted(left, width - right.cell_len - 1) + Text(" ") + right


def key_caps(keys: Iterable[tuple[str, str]], *, loud: bool = False) -> Text:
    """Keys with what they do. One without a label works, but is not shown."""
    pad, cap, label = (" ", f"bold #111111 on {GOLD}", "bold") if loud else ("", f"bold {GOLD}", FAINT)
    return Text("  ").join(
        words(f"{pad}{_KEY_NAMES.get(key, key)}{pad}", cap) + words(f" {does}", label)
        for key, does in keys
        if does
    )


def key_lines(keys: Iterable[tuple[str, str]], width: int) -> list[Text]:
    """Key caps on as many lines as they need."""
    lines: list[list[tuple[str, str]]] = [[]]
    for key in keys:
        if lines[-1] and key_caps([*lines[-1], key]).cell_len > width:
            lines.append([])
        lines[-1].append(key)
    return [fitted(key_caps(line), width) for line in lines]


def phrases(parts: Sequence[str], width: int) -> Text:
    """As many of the first as fit on a line."""
    lines = (words(" · ".join(parts[:count]), GOLD) for count in range(len(parts), 0, -1))
    return next((line for line in lines if line.cell_len <= width), Text())
