"""Characters that show as nothing, and the places where a script or an emoji needs one."""

from functools import cache

from pydantic_core import SchemaValidator, core_schema

# Unicode counts these as visible, but fonts draw nothing: Braille's blank, the object replacement
# character, the null notehead, the Khitan filler and the two hieroglyphic blanks.
BLANKS = "\u2800\ufffc\U0001d159\U00016fe4\U00013441\U00013442"

_PICTURE = r"\p{Extended_Pictographic}"
_SHAPED_SCRIPTS = "Arabic Syriac Nko Mandaic Adlam Mongolian Devanagari Bengali Sinhala Khmer"
_SHAPED = "[" + "".join(rf"\p{{scx={script}}}" for script in _SHAPED_SCRIPTS.split()) + "]"
_TAG = r"\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}"
# Each is the character before, the invisible one, and the character after.
_NEEDED = "|".join(
    (
        rf"{_PICTURE}[\x{{FE0E}}\x{{FE0F}}].",  # drawn as text, or in colour
        r"[0-9#*]\x{FE0F}\x{20E3}",  # a keycap
        rf"[{_PICTURE}\p{{Emoji_Modifier}}\x{{FE0F}}]\x{{200D}}{_PICTURE}",  # two emoji as one
        rf"[\x{{1F3F4}}{_TAG}][{_TAG}][{_TAG}\x{{E007F}}]|[{_TAG}]\x{{E007F}}.",  # a region's flag
        r"[\p{Han}\p{Mongolian}\p{Myanmar}\p{Phags_Pa}]\p{Variation_Selector}.",  # a letter's other form
        rf"{_SHAPED}\p{{Join_Control}}{_SHAPED}",  # letters kept apart, as in Persian, or joined
        r"\p{Grapheme_Link}\p{Join_Control}.|\p{L}\p{Join_Control}\p{Grapheme_Link}",  # beside a virama
        r"\p{Mongolian}\x{180E}\p{Mongolian}",  # the vowel separator
    )
)


@cache
def _matcher(pattern: str) -> SchemaValidator:
    """Pydantic's regular expressions know Unicode's properties, which `re` and `unicodedata` do not."""
    return SchemaValidator(core_schema.str_schema(pattern=f"^(?:{pattern})$"))


def is_invisible(character: str) -> bool:
    return character in BLANKS or _matcher(r"\p{Default_Ignorable_Code_Point}").isinstance_python(character)


def is_needed(text: str, index: int) -> bool:
    """Whether this is an invisible character that shapes its neighbours."""
    before, after = text[index - 1] if index else " ", text[index + 1 : index + 2] or " "
    return _matcher(_NEEDED).isinstance_python(before + text[index] + after)
