"""Players' names, and a room's code."""

import unicodedata

from felt.limits import MAX_CODE_CHARACTERS, MAX_NAME_BYTES, MAX_NAME_CHARACTERS


def clean_name(typed: str) -> str:
    """The name as it is shown, or a ValueError that says what a name may be."""
    name = unicodedata.normalize("NFC", typed).strip(" ")
    if not name.isprintable() or ">" in name:
        raise ValueError("a name has only printable characters, and no '>'")
    if not 1 <= len(name) <= MAX_NAME_CHARACTERS or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"a name has 1 to {MAX_NAME_CHARACTERS} characters, in {MAX_NAME_BYTES} bytes")
    return name


def fold_name(name: str) -> str:
    """What two names share when they differ only in letter case or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def clean_code(typed: str) -> str:
    """A code is said aloud and typed on phones, so it is compared as `fold_name` leaves it."""
    code = typed.strip()
    if not (1 <= len(code) <= MAX_CODE_CHARACTERS and code.isprintable() and ">" not in code):
        raise ValueError(f"a code has 1 to {MAX_CODE_CHARACTERS} printable characters, and no '>'")
    return code
