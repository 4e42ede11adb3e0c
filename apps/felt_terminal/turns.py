"""How a turn is put to a person in lines, and how their answer is read."""

import re
from collections.abc import Sequence

from felt.engine.interface.display import ALL_IN_WORDS, Move, Question, Sizing
from felt.engine.interface.sentences import sentence

_TERM = r"(?:\d{1,4}[x*])?\d{1,12}"
_SUM = re.compile(rf"{_TERM}(?:\+{_TERM})*", re.ASCII)


def lines(question: Question, besides: Sequence[str] = ()) -> list[str]:
    """What the player should know, and last the question itself."""
    offers, sizing = [], question.sizing
    for move in question.moves:
        if not (move.sized and sizing):
            offers.append(f"{move.label.lower()} ({move.key or move.action})")
        elif sizing.least < sizing.most or not sizing.all_in:
            offers.append(f"{move.label.lower()} {sizing.least:,} to {sizing.most:,} ({move.key} N)")
    if sizing and sizing.all_in:
        offers.append("all-in (a)")
    elif sizing and (limit := limit_of(sizing)):
        offers.append(f"{limit[0].lower()} ({limit[1]})")
    *before, lead = question.situation
    return [sentence(line) for line in (*before, f"{lead}: {', '.join([*offers, *besides])}, hint (?)")]


def read_move(typed: str, question: Question) -> tuple[Move, int | None] | None:
    typed, sizing = _squeezed(typed), question.sizing
    for move in question.moves:
        if typed in _names(move):
            return move, sizing.least if sizing and move.sized else None
    sized = [move for move in question.moves if move.sized]
    if sizing and sizing.all_in and typed in map(_squeezed, ALL_IN_WORDS):
        return sized[0], sizing.most
    if sizing and typed and typed in map(_squeezed, limit_of(sizing) or ()):
        return sized[0], sizing.most
    for move in sized:
        for name in (*_names(move), "") if len(sized) == 1 else _names(move):
            if typed.startswith(name) and (amount := read_amount(typed.removeprefix(name))) is not None:
                return move, amount
    return None


def limit_of(sizing: Sizing) -> tuple[str, str] | None:
    """Where the most that may be named is less than the stack, its label and key, as at pot limit."""
    at_limit = ((label, key) for label, amount, key in sizing.presets if key and amount == sizing.most)
    return None if sizing.all_in else next(at_limit, None)


def read_amount(typed: str) -> int | None:
    """A number, or a sum of chips such as 2x25+5."""
    if not _SUM.fullmatch(typed):
        return None
    terms = (re.split("[x*]", f"1x{term}")[-2:] for term in typed.split("+"))
    return sum(int(count) * int(chip) for count, chip in terms)


def _names(move: Move) -> list[str]:
    return [_squeezed(name) for name in (move.action, move.key, *move.words) if name]


def _squeezed(words: str) -> str:
    """Without spaces, commas and the joints of words; but a minus sign stays."""
    return re.sub(r"[ ,_]|-(?!\s*\d)", "", words.lower())
