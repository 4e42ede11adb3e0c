"""A link to a room or one of its tables, which a browser and `felt play` both take.

A code or a key stands in the fragment, which a browser sends to no server.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from felt.base.errors import BadInputError
from felt.base.limits import DEFAULT_PORT, DEFAULT_WEB_PORT, MAX_KEY_CHARACTERS
from felt.base.names import clean_code, clean_name
from felt.client.discovery import FoundRoom, NoRoomError, find_rooms, lan_address

_OWN_ADDRESS_SECONDS = 0.5  # a room on this machine answers at once, or never
_MAX_CHARACTERS = 4096
_EXAMPLE = "'http://192.168.1.5:8121/#code=word'"


@dataclass(frozen=True)
class RoomLink:
    """With `name` and `key` it carries a player to another device; without them it is an invitation."""

    host: str
    web_port: int | None = None
    port: int | None = None
    code: str | None = field(default=None, repr=False)
    name: str | None = None
    key: str | None = field(default=None, repr=False)
    table: str | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        """For `join` or `watch`: `join("bob", **link.arguments)`."""
        return {"host": self.host, "port": self.port or DEFAULT_PORT, "code": self.code, "table": self.table}

    @property
    def fragment(self) -> str:
        fields = {"name": self.name, "key": self.key, "code": self.code, "port": self.port}
        given = urlencode({name: value for name, value in fields.items() if value}, quote_via=quote)
        return f"#{given}" if given else ""

    def __str__(self) -> str:
        path = f"table/{quote(self.table)}" if self.table else ""
        return f"http://{self.host}:{self.web_port or DEFAULT_WEB_PORT}/{path}{self.fragment}"


def read_link(pasted: str) -> RoomLink:
    """As it comes out of a chat or a terminal: in quotes or brackets, or broken over lines."""
    if len(pasted) > _MAX_CHARACTERS:
        raise BadInputError(f"A link has at most {_MAX_CHARACTERS:,} characters.")
    text = "".join(pasted.split()).strip("<>'\"\ufeff\u2018\u2019\u201c\u201d").replace("&amp;", "&")
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        host, web_port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https") or not any(sign in text for sign in ".:/"):
        raise BadInputError(
            f"That is no link to a room, such as {_EXAMPLE}; for a table or rules, use --table or --rules."
        )
    fields = dict(parse_qsl(parts.fragment))
    name, key, code, port = (fields.get(each) for each in ("name", "key", "code", "port"))
    if bool(name) != bool(key):
        raise BadInputError("The link is cut short; put it in quotes, since a shell stops at '&'.")
    if port and not (port.isascii() and port.isdecimal() and 1 <= int(port) <= 65535):
        raise BadInputError("The link's port is no number from 1 to 65535; copy it again.")
    if key and not (key.isprintable() and key == key.strip() and len(key) <= MAX_KEY_CHARACTERS):
        raise BadInputError("The link's key is damaged; copy it again.")
    page, _, table = parts.path.strip("/").partition("/")
    table = unquote(table) if page == "table" else ""
    if not (host + table).isprintable():
        raise BadInputError("The link's address is damaged; copy it again.")
    try:
        return RoomLink(
            host,
            web_port,
            int(port) if port else None,
            code and clean_code(code),
            name and clean_name(name),
            key,
            table or None,
        )
    except ValueError as error:
        raise BadInputError(f"The link is damaged ({error}); copy it again.") from None


def is_local(host: str) -> bool:
    """Whether the address is good on its own machine alone."""
    return host == "localhost" or host.startswith("127.")


async def link_to(
    room: FoundRoom, name: str, key: str, code: str | None, advertise: str | None = None
) -> RoomLink:
    link = RoomLink(room.host, room.web_port, room.port, code if room.locked else None, name, key)
    return await _for_others(link, room, advertise)


async def link_to_table(
    room: FoundRoom, table: str, code: str | None, advertise: str | None = None
) -> RoomLink:
    """An invitation to sit there or to watch."""
    link = RoomLink(room.host, room.web_port, room.port, code if room.locked else None, table=table)
    return await _for_others(link, room, advertise)


async def _for_others(link: RoomLink, room: FoundRoom, advertise: str | None) -> RoomLink:
    if advertise:
        return replace(link, host=advertise)
    if is_local(room.host) and (own := lan_address()):
        # Only the room can say whether it listens there: systems differ in which sockets may share a port.
        with suppress(NoRoomError):
            await find_rooms(host=own, port=room.port, timeout=_OWN_ADDRESS_SECONDS)
            return replace(link, host=own)
    return link
