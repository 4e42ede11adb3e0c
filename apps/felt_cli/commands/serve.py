"""`felt serve`. What one kind of service alone needs is imported late: a gateway loads no Redis client."""

from contextlib import ExitStack
from typing import Annotated

from typer import Context, Option, Typer

from felt.base import runtime
from felt.base.errors import FeltError
from felt.base.limits import DEFAULT_WEB_PORT
from felt.client import find_rooms
from felt.client.keyring import Keyring
from felt_cli import options
from felt_cli.own_room import note_own_room
from felt_cli.settings import Settings, load, load_flags

serve = Typer()
_EdgeHost = Annotated[str | None, Option(metavar="ADDR", help="The edge's machine; by default this one.")]


@serve.command("dealer", help="Run the dealer of a --shard; beside another, as its standby.")
@serve.command("bank", help="Run a bank; beside another, as its standby.")
@serve.command("edge", help="Run an edge, which takes --bind, --port and --archive.")
@serve.command("archiver", help="Keep moving old rounds from Redis to the folder that --archive names.")
@serve.command("metrics", help="Serve the whole room's metrics, on --metrics-port.")
def on_redis(
    context: Context,
    redis: options.Redis = None,
    data: options.Data = None,
    archive: options.Archive = None,
    shard: options.Shard = None,
    bind: options.Bind = None,
    port: options.Port = None,
    code: options.Code = None,
    metrics_port: options.MetricsPort = None,
    log_level: options.LogLevel = None,
    config: options.Config = None,
) -> None:
    from felt_house.services import process_name

    settings, service = load_flags(locals()), str(context.info_name)
    if service == "edge":
        note_own_room(settings)
    runtime.configure_logs(process_name(service, settings.shard), settings.log_level or "info")
    runtime.run(runtime.until_stopped(_serve(service, settings)))


async def _serve(service: str, settings: Settings) -> None:
    from felt.storage.archive.archiver import keep_archiving
    from felt_house import services

    url, name = settings.needed_redis(), services.process_name(service, settings.shard)
    if service == "metrics":
        await services.serve_metrics(url, settings.bind, settings.needed_metrics_port(), settings.keep_events)
    with ExitStack() as stack:
        if settings.metrics_port:
            from felt_house.exporter import exporting, of_process

            stack.enter_context(exporting(settings.bind, settings.metrics_port, of_process(name)))
        match service:
            case "dealer":
                await services.serve_dealer(url, settings.menu(), settings.shard, settings.max_tables)
            case "bank":
                await services.serve_bank(url, settings.refill, starting_chips=settings.starting_chips)
            case "edge":
                await services.serve_edge(
                    url, settings.bind, settings.port, settings.access, archive=settings.archive_folder
                )
            case "archiver":
                await keep_archiving(url, settings.archive_folder, settings.keep_events)


@serve.command()
def web(
    host: _EdgeHost = None,
    port: options.Port = None,
    bind: options.Bind = None,
    web_port: options.WebPort = None,
    encrypt: options.Encrypt = None,
    config: options.Config = None,
    advertise: options.Advertise = None,
) -> None:
    """Serve the browser's pages for an edge."""
    runtime.run(runtime.until_stopped(_serve_pages(load_flags(locals()))))


async def _serve_pages(settings: Settings) -> None:
    from felt_web.listener import listen
    from felt_web.server import serve_web

    listener = listen(settings.bind, settings.web_port or DEFAULT_WEB_PORT)
    print("The page is on {}, TCP port {}.".format(*listener.getsockname()), flush=True)
    host, keyring = settings.host or "127.0.0.1", Keyring(settings.keys)
    await settings.pass_to(serve_web, listener=listener, host=host, keyring=keyring, limits=settings)


@serve.command()
def zmq(
    host: _EdgeHost = None,
    port: options.Port = None,
    bind: Annotated[str, Option(metavar="ADDR", help="The address to listen on.")] = "127.0.0.1",
    pull_port: Annotated[int, Option(metavar="N", min=1, max=65535, help="Where clients push.")] = 24041,
    pub_port: Annotated[int, Option(metavar="N", min=1, max=65535, help="Where they subscribe.")] = 24042,
    gap: Annotated[float, Option(metavar="SECONDS", min=0, max=10, help="The wait before each message.")] = 1,
    code: Annotated[
        str | None, Option(metavar="WORD", help="The room's code, added for each client.")
    ] = None,
    log_level: options.LogLevel = None,
    config: options.Config = None,
) -> None:
    """Bridge ZeroMQ clients of the text dialect to an edge, one duel at a time."""
    settings = load(config, host=host, port=port, code=code, log_level=log_level)
    runtime.configure_logs("zmq", settings.log_level or "info")
    runtime.run(runtime.until_stopped(_bridge(settings, bind, pull_port, pub_port, gap)))


async def _bridge(settings: Settings, bind: str, pull_port: int, pub_port: int, gap_seconds: float) -> None:
    try:
        from felt_bridge.bridge import serve_bridge
    except ImportError:
        raise FeltError("The bridge needs pyzmq; in a clone, run: pip install '.[zmq]'") from None
    (room, *_) = await find_rooms(host=settings.host or "127.0.0.1", port=settings.port, timeout=10)
    if room.locked and not settings.code:
        raise FeltError(f"The room at {room.host} has a code; give it to the bridge with --code.")
    await serve_bridge(room, settings.code, bind, pull_port, pub_port, gap_seconds)
