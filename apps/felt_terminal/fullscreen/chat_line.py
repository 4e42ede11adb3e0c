"""The line on which a player types chat and commands. While it is open, no key is a move."""

from collections.abc import Callable, Sequence

from rich.text import Text

from felt.base.limits import MAX_CHAT_CHARACTERS
from felt_terminal.fullscreen.styles import CHAT, FAINT, GOLD, words
from felt_terminal.typed_commands import Command


class ChatLine:
    """It stays open after a remark, since whoever types on would otherwise be pressing the keys of moves."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self.is_open, self.text, self._send = False, "", send

    @property
    def is_command(self) -> bool:
        return self.text.startswith("/")

    def open(self, text: str | None = None) -> None:
        """Without `text`, with what was left on it."""
        self.is_open, self.text = True, self.text if text is None else text

    def write(self, text: str) -> None:
        """A pasted line break sends nothing."""
        self.text = (self.text + " ".join(text.splitlines()))[:MAX_CHAT_CHARACTERS]

    def press(self, key: str) -> None:
        match key:
            case "tab":
                self.is_open = False
            case "escape":
                self.is_open, self.text = False, ""
            case "backspace":
                self.text = self.text[:-1]
            case "ctrl+u":
                self.text = ""
            case "enter" if self.text.strip():
                line = self.text if self.is_command else f"say {self.text}"
                self.is_open, self.text = not self.is_command, ""
                self._send(line)

    def drawn(self, width: int) -> Text:
        """Of a line too long for the screen, the end."""
        typed, lead = words(self.text, CHAT), words("" if self.is_command else "Say: ", "bold")
        while typed.plain and lead.cell_len + typed.cell_len >= width:
            typed = typed[1:]
        return lead + typed + words("▏", GOLD)

    def help(self, commands: Sequence[Command], height: int) -> list[Text]:
        """The commands that the line could still become: with what they do, where there is room for that."""
        typed = self.text[1:].lower()
        fitting = [
            command
            for command in commands
            if any(word.startswith(typed) or typed.startswith(f"{word} ") for word in command.words)
        ]
        if 0 < len(fitting) <= height:
            return [words(f"/{each.usage:16}", GOLD) + words(each.does, FAINT) for each in fitting]
        usages = [f"/{command.usage:17}" for command in fitting or commands]
        return [words("".join(usages[at : at + 4]), GOLD) for at in range(0, len(usages), 4)]
