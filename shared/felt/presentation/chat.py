"""What players say, and whom a viewer has muted. Muting is the viewer's own affair: the room is not told."""

from dataclasses import dataclass
from typing import Self

from felt.base.errors import printable
from felt.base.names import fold_name
from felt.engine.player_events import Said

CHAT_MARK = "[chat]"  # begins each line of chat that stands among the table's own


@dataclass(frozen=True)
class Remark:
    """Both `name` and `text` are a player's own words: show them as text, and as nothing else."""

    seq: int
    name: str
    text: str

    @classmethod
    def of(cls, said: Said) -> Self:
        # A run of spaces could push what follows to the start of a line, where the table's sentences begin.
        return cls(said.seq, printable(said.name), printable(" ".join(said.text.split())))


class Muting:
    def __init__(self) -> None:
        self.everyone = False
        self._names: dict[str, str] = {}  # as they were given, by their folded form

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    def mute(self, name: str | None = None) -> None:
        """Without a name, everyone."""
        if name is None:
            self.everyone = True
        else:
            self._names[fold_name(name)] = name

    def unmute(self, name: str | None = None) -> None:
        """Without a name, everyone, those too who were muted by name."""
        if name is None:
            self.everyone, self._names = False, {}
        else:
            self._names.pop(fold_name(name), None)

    def lets_through(self, name: str) -> bool:
        return not self.everyone and fold_name(name) not in self._names
