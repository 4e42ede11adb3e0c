"""The pages' addresses, and what a link that is nearly one of them means."""

import re

PAGES = (
    "/",
    "/table",
    "/table/{table}",
    "/bank",
    "/hands",
    "/tournament/{name}",
    "/replay/{table}",
    "/replay/{table}/{round:int}",
)
_PAGE = re.compile(r"/(table|bank|hands|(table|tournament|replay)/[^/]+|replay/[^/]+/[0-9]+)?")
_OTHER_NAMES = {
    **dict.fromkeys(("lobby", "index.html", "home", "tables", "tournaments", "tournament"), ""),
    **dict.fromkeys(("my-hands", "history", "replay", "replays"), "hands"),
}
_LONGEST = 400
_STRAY = re.compile(r"""([/.,;:!?)\]>'"*]|%(20|22|27|29|3E|5D|E2%80%(99|9D|A6)))+\Z""", re.IGNORECASE)


def page_meant(target: str) -> str | None:
    """`target` is a path and query as they were sent. A link in a sentence often takes its punctuation."""
    if len(target) > _LONGEST:
        return None
    path, mark, query = _STRAY.sub("", target).partition("?")
    kind, *rest = [part for part in path.split("/") if part] or [""]
    kind = kind.lower() if rest else _OTHER_NAMES.get(kind.lower(), kind.lower())
    path = "/".join(("", kind, *rest))
    return path + mark + query if _PAGE.fullmatch(path) else None
