"""A PHH file's hands, each with its own verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from felt.errors import BadInputError, shown
from felt.files import read_toml
from felt.limits import MAX_PHH_BYTES
from felt.phh.playback import Playback, play_back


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


def is_phh(path: Path) -> bool:
    return path.suffix.lower() in (".phh", ".phhs")


def judge_hands(path: Path, only: int | None) -> Iterator[Judged]:
    """`only` chooses one hand of several, by its title. Only a fault of the whole file is raised."""
    fields = read_toml(path, MAX_PHH_BYTES)
    if not (fields and all(isinstance(section, dict) for section in fields.values())):
        yield _judge(None, fields)
        return
    titles = [title for title in fields if only is None or title.lstrip("0") == str(only)]
    if not titles:
        raise BadInputError(f"It holds no hand {only}.")
    for title in titles:
        yield _judge(title, fields[title])


def _judge(title: str | None, fields: Mapping[str, object]) -> Judged:
    try:
        playback = play_back(fields)
    except BadInputError as error:
        return Judged(title, None, str(error))
    return Judged(title, playback, playback.disagreement)
