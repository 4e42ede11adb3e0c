"""Players' names, and a room's code."""

import unicodedata
from collections.abc import Iterable

from felt.base.errors import printable
from felt.base.invisibles import BLANKS, is_invisible, is_needed
from felt.base.limits import MAX_CODE_CHARACTERS, MAX_NAME_BYTES, MAX_NAME_CHARACTERS


def clean_name(typed: str) -> str:
    """The name as it is shown, or a ValueError that says what a name may be.

    It passes any name that an account may have. `check_new_name` asks more of one that has none yet.
    """
    name = unicodedata.normalize("NFC", typed).strip(" ")
    if printable(name) != name or ">" in name:
        raise ValueError("a name has only printable characters, and no '>'")
    if not 1 <= len(name) <= MAX_NAME_CHARACTERS or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"a name has 1 to {MAX_NAME_CHARACTERS} characters, in {MAX_NAME_BYTES} bytes")
    return name


def check_new_name(name: str) -> None:
    """Raises a ValueError unless all of a clean name can be seen."""
    for index, character in enumerate(name):
        if is_invisible(character) and not is_needed(name, index):
            raise ValueError(f"a name has no invisible characters, and this one has U+{ord(character):04X}")
    if any(unicodedata.category(word[0]).startswith("M") for word in name.split()):
        raise ValueError("a name has no accent or other mark without a letter to bear it")


def look_of(name: str) -> str:
    """What two names share when only invisible characters, spacing, case or Unicode form part them."""
    if not name.isascii():
        spaced = (" " if character in BLANKS else character for character in name)
        name = "".join(character for character in spaced if not is_invisible(character))
    return " ".join(fold_name(name).split())


def fold_name(name: str) -> str:
    """What two names share when they differ only in letter case or Unicode form.

    Stored accounts, key hashes and key files are found by it, so it must never change.
    """
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def as_spelt(name: str, known: Iterable[str]) -> str:
    """A name that someone has typed, as the room spells it if it is among the `known`."""
    folded = fold_name(name)
    return next((each for each in known if fold_name(each) == folded), name)


def clean_code(typed: str) -> str:
    """A code is said aloud and typed on phones, so it is compared as `fold_name` leaves it."""
    code = typed.strip()
    if not (1 <= len(code) <= MAX_CODE_CHARACTERS and code.isprintable() and ">" not in code):
        raise ValueError(f"a code has 1 to {MAX_CODE_CHARACTERS} printable characters, and no '>'")
    return code
