"""HTTP requests to the gateway: none fails or is sent to another site, and a cookie fits a browser."""

from base64 import urlsafe_b64encode
from functools import cache
from types import SimpleNamespace
from urllib.parse import quote, unquote

from felt_web.addresses import page_meant
from felt_web.server import _application
from simulation import clock

WORDS = ["table", "replay", "tournament", "hands", "bank", "lobby", "static", "keys", "ws", "index.html"]
WORDS += [
    "players",
    "code",
    "GET",
    "POST",
    "HEAD",
    "/",
    "//",
    "\\",
    "?",
    "%2F",
    "%22",
    "..",
    "[::1]",
    "@",
    ":",
]
_MAX_COOKIE_BYTES = 4096
_SENT_AS_THEY_ARE = bytes(range(0x21, 0x7F)).decode()


def seeds():
    """The lines are the method, the target, `Host`, `Origin`, what the cookie holds, and the body."""
    own = "localhost:8121\nhttp://localhost:8121"
    keys = '{"players":[["ann","k1"],["Bob","k2"]],"code":"word"}\n{"players":[["bob","k3"]],"code":null}'
    targets = ["/", "/replay/cash-1/12", "//Table/cash-t7).", "/my-hands?x=1%22", "/static/index.html"]
    return [text.encode() for text in (f"POST\n/keys\n{own}\n{keys}", *(f"GET\n{t}\n{own}" for t in targets))]


@cache
def _pages():
    return _application(SimpleNamespace(attend=None))


def check(data):
    method, target, host, origin, cookie, body = [*data.split(b"\n", 5), *[b""] * 5][:6]
    path, _, query = quote(target, safe=_SENT_AS_THEY_ARE).partition("?")
    headers = {
        b"host": host,
        b"origin": origin,
        b"cookie": b"felt-8121=" + (urlsafe_b64encode(cookie).rstrip(b"=") if b"{" in cookie else cookie),
        b"content-length": b"%d" % len(body),
    }
    scope = {
        "type": "http",
        "method": method.decode("latin-1"),
        "path": unquote(path),
        "raw_path": path.encode(),
        "query_string": query.encode(),
        "headers": list(headers.items()),
        "server": ("127.0.0.1", 8121),
    }
    answer = clock.run(_ask(scope, body))
    assert answer["status"] < 500, answer
    headers = {name.decode(): value.decode() for name, value in answer["headers"]}
    assert len(headers.get("set-cookie", "")) <= _MAX_COOKIE_BYTES
    if location := headers.get("location"):
        assert location.startswith("/") and location[1:2] not in ("/", "\\"), location
        assert page_meant(location) in (location, None), f"{location} is redirected again"


async def _ask(scope, body):
    sent = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        sent.append(message)

    await _pages()(scope, receive, send)
    return sent[0]
