"""A copy of a browser's keys, in a cookie.

Safari deletes what a script has stored after seven days without a visit, but not a cookie that a server has
set. The gateway keeps nothing: it adds what the page sends to what the cookie held, and hands that back.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from felt.base.names import fold_name
from felt_web.gateway import is_own_page
from felt_web.visitor import MAX_MESSAGE_BYTES

PATH = "/keys"  # the cookie travels with no other request
_KEPT_SECONDS = 400 * 24 * 3600  # no browser grants more
_MAX_JSON_BYTES = 2800  # which a cookie holds in base 64

_Text = Annotated[str, Field(max_length=256)]


class _Keys(BaseModel):
    players: list[tuple[_Text, _Text]] = []  # names and keys, the browser's own first
    code: _Text | None = None


async def keep_keys(request: Request) -> Response:
    if not is_own_page(request):
        return PlainTextResponse("Only the room's own page may ask this.", 403)
    length = request.headers.get("content-length", "")
    if not (length.isdecimal() and int(length) <= MAX_MESSAGE_BYTES):
        return PlainTextResponse(f"Send at most {MAX_MESSAGE_BYTES:,} bytes, and say how many.", 413)
    try:
        keys = _Keys.model_validate_json(await request.body())
    except ValidationError:
        return PlainTextResponse("Those are no names and keys.", 400)
    cookie = f"felt-{request.url.port or 0}"  # browsers do not keep two ports' cookies apart
    with suppress(ValueError):
        _add_earlier(
            keys, _Keys.model_validate_json(urlsafe_b64decode(request.cookies.get(cookie, "") + "=="))
        )
    while len(data := keys.model_dump_json().encode()) > _MAX_JSON_BYTES:
        keys.players.pop()
    response = Response(data, media_type="application/json", headers={"Cache-Control": "no-store"})
    if keys.players or keys.code:
        value = urlsafe_b64encode(data).decode().rstrip("=")
        is_secure = request.headers["origin"].startswith("https:")
        response.set_cookie(
            cookie, value, _KEPT_SECONDS, path=PATH, secure=is_secure, httponly=True, samesite="strict"
        )
    return response


def _add_earlier(keys: _Keys, earlier: _Keys) -> None:
    sent = {fold_name(name) for name, _ in keys.players}
    keys.players += [player for player in earlier.players if fold_name(player[0]) not in sent]
    keys.code = keys.code or earlier.code
