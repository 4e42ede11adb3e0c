"""What a player says, made fit to show to the others."""

import unicodedata

from felt.base.invisibles import is_invisible, is_needed
from felt.base.limits import MAX_CHAT_BYTES, MAX_CHAT_CHARACTERS, MAX_DATAGRAM_BYTES

_UNSEEN = ("Cc", "Cf")  # Unicode's categories for control and formatting characters


def clean_chat(typed: str) -> str:
    """One line with nothing that could move a cursor or turn text around; or a ValueError."""
    if len(typed) <= MAX_DATAGRAM_BYTES:
        line = " ".join(typed.split())
        text = " ".join("".join(line[at] for at in range(len(line)) if _is_kept(line, at)).split())
        if 1 <= len(text) <= MAX_CHAT_CHARACTERS and len(text.encode()) <= MAX_CHAT_BYTES:
            return text
    raise ValueError(f"say 1 to {MAX_CHAT_CHARACTERS} characters that can be seen, in {MAX_CHAT_BYTES} bytes")


def _is_kept(line: str, at: int) -> bool:
    """Not by `isprintable`, which would lose every emoji that is newer than this Python."""
    is_unseen = unicodedata.category(line[at]) in _UNSEEN or is_invisible(line[at])
    return not is_unseen or is_needed(line, at)
