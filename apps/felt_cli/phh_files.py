"""A PHH file's hands, each with its own verdict."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import islice
from pathlib import Path
from typing import Any

from felt.base.errors import BadInputError, shown
from felt.base.files import parse_toml, read_text
from felt.base.limits import MAX_PHH_BYTES, MAX_PHH_HANDS
from felt.games.poker.phh.outcome import listed
from felt.games.poker.phh.playback import Playback, play_back
from felt_cli.log_files import FORMATS

_HEADING = re.compile(
    r"""^[ \t]*+\[[ \t]*+(?P<title>[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\](?=[ \t]*+(#|$))""", re.M
)
_LINE = re.compile(r"(?<=\(at line )\d{1,9}(?=, column)")


def stacks_in_words(playback: Playback) -> str:
    if None in playback.finishing_stacks:
        return f"Not every stack is known. The nets are {listed(playback.nets)}."
    return f"The finishing stacks are {listed(playback.finishing_stacks)}."


@dataclass(frozen=True)
class Judged:
    """`title` is None in a file of one hand. `playback` is None for a hand that cannot be played."""

    title: str | None
    playback: Playback | None
    error: str | None

    @property
    def verdict(self) -> str:
        if self.playback is None:
            return "refused"
        return "wrong" if self.error else self.playback.ending

    def about(self, sentence: str) -> str:
        return sentence if self.title is None else f"Hand {shown(self.title)}: {sentence}"

    def as_json(self) -> dict[str, object]:
        played = self.playback
        fields: dict[str, object] = {
            "hand": self.title,
            "ok": self.error is None,
            "verdict": self.verdict,
            "error": self.error,
            "finishing_stacks": played and played.finishing_stacks,
            "nets": played and played.nets,
            "rake": played and played.rake,
        }
        if played and played.warning:
            fields["warning"] = played.warning
        return fields


def judge_hands(path: Path, only: int | None) -> Iterator[Judged]:
    """`only` chooses one hand of several, by its title. Only a fault of the whole file is raised."""
    found = False
    for title, hand in _hands(read_text(path, MAX_PHH_BYTES)):
        if title is None or only is None or title.lstrip("0") == str(only):
            found = True
            yield Judged(title, None, hand) if isinstance(hand, str) else _judge(title, hand)
    if not found:
        raise BadInputError(f"It holds no hand {only}.")


def _hands(text: str) -> Iterator[tuple[str | None, Mapping[str, object] | str]]:
    """Each hand's title, with its fields or else what is wrong with its TOML."""
    headings = list(islice(_HEADING.finditer(text), MAX_PHH_HANDS + 1))
    if len(headings) > MAX_PHH_HANDS:
        raise BadInputError(f"It holds more than the limit of {MAX_PHH_HANDS:,} hands.")
    whole = _parsed(text)
    if not isinstance(whole, str):
        several = whole and all(isinstance(section, dict) for section in whole.values())
        yield from whole.items() if several else [(None, whole)]
    elif "variant" not in text:
        raise BadInputError(f"{whole} {FORMATS}")
    elif headings and _parsed(text[: headings[0].start()]) == {}:
        yield from _one_by_one(text, headings)
    else:
        yield None, whole


def _one_by_one(text: str, headings: list[re.Match[str]]) -> Iterator[tuple[str, Mapping[str, object] | str]]:
    """So one hand's broken TOML spares the rest, and files that were joined may repeat their titles."""
    lines_above = text.count("\n", 0, headings[0].start())
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    for heading, end in zip(headings, ends, strict=True):
        section = text[heading.end() : end]
        yield heading["title"].strip("'\""), _parsed(section, lines_above)
        lines_above += section.count("\n")


def _parsed(text: str, lines_above: int = 0) -> dict[str, Any] | str:
    try:
        return parse_toml(text, _decimal)
    except BadInputError as error:
        return _LINE.sub(lambda line: str(int(line[0]) + lines_above), str(error))


def _judge(title: str | None, fields: Mapping[str, object]) -> Judged:
    try:
        playback = play_back(fields)
    except BadInputError as error:
        return Judged(title, None, str(error))
    return Judged(title, playback, playback.disagreement)


def _decimal(number: str) -> Decimal:
    """As a float, 1e9999999 would pass for `inf`, an unknown stack."""
    try:
        return Decimal(number)
    except InvalidOperation:
        raise ValueError(f"{shown(number)} is out of range") from None
