"""A scene as lines of text."""

from collections.abc import Sequence
from textwrap import wrap

from rich.console import Console
from rich.text import Text

from felt.engine.interface.scene import Hand, Layout, Place, Scene
from felt.engine.interface.sentences import Sentence
from felt.presentation.chat import CHAT_MARK, Remark
from felt.presentation.displays import display_of
from felt_terminal.fullscreen import styles
from felt_terminal.fullscreen.styles import BAD, CHAT, FAINT, GOLD, GOOD, fitted, spread, words
from felt_terminal.screen import with_cards

_OUTCOME_STYLES = {True: f"bold {GOOD}", False: BAD, None: "bold"}
_HURRY_SECONDS = 5


def centre(scene: Scene, me: int | None, width: int) -> list[Text]:
    """Two hands drawn large: the dealer's or the board, and the viewer's own or else the one in play."""
    holding = [place for place in scene.places.values() if place.hands]
    if not holding and not scene.centre.cards:
        return [Text(), words("  No cards have been dealt yet.", FAINT), Text()]
    near = next((place for seat in (me, scene.turn) for place in holding if place.seat == seat), None)
    half = min(width // 2 + 3, 50)
    if scene.layout is Layout.PAIR:
        pair = sorted(holding, key=lambda place: (place.seat == me, place.seat))
        sides = [_held(place, me, half - 3) for place in pair]
    else:
        label = f"Pot {scene.pot:,}" if scene.has_pot else scene.centre.label
        sides = [_large(scene.centre_name, scene.centre, label, half)]
        sides += [_held(near, me, width - half)] if near else []
    return [Text().join(parts) for parts in zip(*sides, strict=True)]


def _held(place: Place, me: int | None, width: int) -> list[Text]:
    hand = next((hand for hand in place.hands if hand.active), place.hands[-1])
    label = "Folded" if place.folded else hand.label.partition(",")[0]
    return _large("You" if place.seat == me else place.name, hand, label, width)


def _large(title: str, hand: Hand, label: str, width: int) -> list[Text]:
    name = words(f"  {title}", FAINT)
    name.truncate(12, overflow="ellipsis")
    for cards in (styles.large_cards(hand.cards), [Text(), styles.cards(hand.cards), Text()]):
        room = width - name.cell_len - cards[1].cell_len - 2
        pieces = wrap(label, max(room, 1), break_long_words=False)
        if room >= 0 and len(pieces) <= len(cards) and all(len(piece) <= room for piece in pieces):
            break
    beside = pieces if len(pieces) >= len(cards) else ["", *pieces, "", ""]
    indent = Text(" " * name.cell_len)
    return [
        fitted(Text(" ").join([lead, fitted(row, cards[1].cell_len), words(piece, "bold")]), width)
        for lead, row, piece in zip((indent, name, indent), cards, beside, strict=False)
    ]


def seats(scene: Scene, me: int | None, seconds: int | None, width: int, height: int) -> list[Text]:
    """A line for each hand. Beyond `height` of them, others' split hands shrink to their totals."""
    places = [scene.places[seat] for seat in sorted(scene.places)]
    column = max([12, *(_name(place, me).cell_len for place in places)])
    crowded = sum(len(place.hands) or 1 for place in places) > height
    lines = [fitted(words(f"  {'':{column}}{'Chips':>8}{'Bet':>7}", FAINT), width)]
    for place in places:
        brief = crowded and len(place.hands) > 1 and place.seat not in (me, scene.turn)
        holdings = [_totals(place)] if brief else [_holding(scene, place, hand, me) for hand in place.hands]
        on_turn = place.seat == scene.turn
        for index, holding in enumerate(holdings or [words(_remarks(scene, place), FAINT)]):
            hands = place.hands if brief else place.hands[index : index + 1]
            who = Text() if index else _who(scene, place, me, column)
            line = fitted(who, column + 10) + _stake(scene, place, hands, first=not index) + Text("  ")
            end = Text() if index else clock(seconds) if on_turn else _net(place)
            lines.append(spread(line + holding, end, min(width, 100)))
            if on_turn and (len(place.hands) < 2 or place.hands[index].active):
                lines[-1].stylize_before("on #1f5c42")
    if (free := scene.size - len(places)) and len(lines) <= height:
        lines.append(words(f"  {free} free seat{'s' if free > 1 else ''}", FAINT))
    return lines


def clock(seconds: int | None) -> Text:
    if seconds is None:
        return Text()
    return words(f"{seconds // 60}:{seconds % 60:02}", f"bold {BAD if seconds <= _HURRY_SECONDS else GOLD}")


def _name(place: Place, me: int | None) -> Text:
    style = f"bold {GOLD}" if place.seat == me else FAINT if place.folded or place.out else ""
    return words(place.name, style) + words(" bot" if place.bot else "", f"italic {FAINT}")


def _who(scene: Scene, place: Place, me: int | None, column: int) -> Text:
    mark = words("▶ ", GOLD) if place.seat == scene.turn else words("✓ " if place.ready else "  ", GOOD)
    return mark + fitted(_name(place, me), column) + words(f"{place.chips:>8,}")


def _stake(scene: Scene, place: Place, hands: Sequence[Hand], *, first: bool) -> Text:
    amount = (place.bet if first else 0) + sum(hand.bet for hand in hands if scene.playing)
    shown = f"{amount:,}" if amount else "ready" if place.ready and first else ""
    return words(f"{shown:>7}", GOLD)


def _net(place: Place) -> Text:
    return words(f"{place.net:+,}", f"bold {GOOD if place.net > 0 else BAD}") if place.net else Text()


def _holding(scene: Scene, place: Place, hand: Hand, me: int | None) -> Text:
    # In a hand of poker the line is crowded, and the viewer's own hand is named beside its large cards.
    is_named = not (place.folded or (scene.has_pot and scene.playing and place.seat == me))
    parts = [
        Text() if place.folded else styles.cards(hand.cards),
        words(hand.label.partition(",")[0] if is_named else "", "bold"),
        words(hand.outcome, _OUTCOME_STYLES[hand.won]),
    ]
    held = Text(" ").join(part for part in parts if part)
    remarks = words(_remarks(scene, place) if hand is place.hands[0] else "", FAINT)
    return words(" · ", FAINT).join(part for part in (held, remarks) if part)


def _totals(place: Place) -> Text:
    return words(" · ", FAINT).join(words(hand.label, _OUTCOME_STYLES[hand.won]) for hand in place.hands)


def _remarks(scene: Scene, place: Place) -> str:
    short = display_of(scene.game).short_badges
    remarks = [
        *(short.get(badge, badge) for badge in place.badges if scene.playing),
        place.status,  # before what matters less, since a long line loses its end
        place.note,
        f"owes {place.owes:,}" if place.owes else "",
        "" if place.score is None else f"score {place.score}",
    ]
    return " · ".join(filter(None, remarks))


def chat(remarks: Sequence[Remark], console: Console, width: int, height: int) -> list[Text]:
    """The newest that fit, and of one that is too long its beginning. Every line has the mark."""
    lines: list[Text] = []
    for remark in reversed(remarks):
        if (room := height - len(lines)) <= 0:
            break
        said = words(f"{remark.name}: ", f"bold {CHAT}") + words(remark.text, CHAT)
        pieces = list(said.wrap(console, max(width - len(CHAT_MARK) - 2, 1)))
        if len(pieces) > room:
            pieces[room - 1 :] = [pieces[room - 1] + words("…", CHAT)]
        lines = [words(f"{CHAT_MARK} ", FAINT) + piece for piece in pieces] + lines
    return lines


def story(scene: Scene, log: Sequence[str], me: str | None) -> tuple[list[Text], list[Text]]:
    """The last result, with the viewer's own part first; and the sentences that have come since."""

    def is_mine(line: str) -> bool:
        return isinstance(line, Sentence) and me in line.names

    result = sorted(scene.result, key=lambda line: not is_mine(line))
    told = max((index + 1 for index, line in enumerate(log) if line in result), default=0)
    return (
        [with_cards(line, "bold" if is_mine(line) else "", styles.card) for line in result],
        [with_cards(line, FAINT, styles.card) for line in log[told:]],
    )
