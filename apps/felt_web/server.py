"""HTTP: the page's files, the cookie for its keys, and the WebSocket that carries everything else."""

import asyncio
import logging
import socket
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from hashlib import sha256
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute

from felt.client.keyring import Keyring
from felt.protocol.access import Limits
from felt_web import key_cookie
from felt_web.addresses import PAGES, page_meant
from felt_web.gateway import Gateway
from felt_web.local_keys import LocalKeys
from felt_web.room_client import RoomClient
from felt_web.visitor import MAX_MESSAGE_BYTES

_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_MAX_CONNECTIONS = 2000


def _application(gateway: Gateway) -> Starlette:
    files = {path.name: path.read_bytes() for path in _STATIC.iterdir() if path.suffix in _TYPES}
    tags = {name: f'"{sha256(body).hexdigest()[:16]}"' for name, body in files.items()}

    async def send_file(request: Request) -> Response:
        name = request.path_params["file"]
        if name not in files:
            return PlainTextResponse("There is no such file.", 404, _HEADERS)
        headers = _HEADERS | {"ETag": f"W/{tags[name]}"}
        if tags[name] in request.headers.get("if-none-match", ""):
            return Response(None, 304, headers)
        return Response(files[name], 200, headers, _TYPES[Path(name).suffix])

    async def send_page(request: Request, _not_found: Exception | None = None) -> Response:
        """Every page is the same file, which also says that there is no such page."""
        query = request.scope["query_string"]
        target = (request.scope["raw_path"] + (query and b"?" + query)).decode("latin-1")
        if (meant := page_meant(target)) not in (None, target):
            return RedirectResponse(meant, 302, _HEADERS)
        return Response(files["index.html"], 200 if meant else 404, _HEADERS, "text/html")

    routes = [
        *(Route(path, send_page) for path in PAGES),
        Route("/static/{file}", send_file, middleware=[Middleware(GZipMiddleware)]),
        Route(key_cookie.PATH, key_cookie.keep_keys, methods=["POST"]),
        WebSocketRoute("/ws", gateway.attend),
    ]
    application = Starlette(routes=routes, exception_handlers={404: send_page})
    application.router.redirect_slashes = False
    return application


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the process has handlers of its own


async def serve_web(
    listener: socket.socket,
    host: str,
    port: int,
    keyring: Keyring,
    limits: Limits | None = None,
    *,
    encrypt: bool = True,
    advertise: str | None = None,
    local_keys: LocalKeys | None = None,
) -> None:
    """Serve the room whose edge is at `host` and `port`, until cancelled. `keyring` is for invited bots.

    `advertise` is the address in links to another device. With a `local_keys`, that keeps the players' keys.
    """
    logging.getLogger("uvicorn").setLevel(logging.ERROR)
    bind = listener.getsockname()[0]
    room = RoomClient(host, port, keyring, limits or Limits(), encrypt, bind, advertise, local_keys)
    async with aclosing(room):
        config = uvicorn.Config(
            _application(Gateway(room)),
            log_config=None,
            access_log=False,
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            ws="websockets-sansio",
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            limit_concurrency=_MAX_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        server = _Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            await asyncio.shield(serving)
        finally:
            server.should_exit = True
            await serving
