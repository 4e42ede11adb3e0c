"""Commands that run a room."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from felt_cli import options

app = Typer()

_Shard = Annotated[int | None, Option(metavar="K", help="A dealer's shard; they count from 0.")]
_MetricsPort = Annotated[int | None, Option(metavar="N", help="Serve Prometheus's metrics on this TCP port.")]


class Service(StrEnum):
    DEALER = "dealer"
    BANK = "bank"
    EDGE = "edge"
    WEB = "web"
    ARCHIVER = "archiver"
    METRICS = "metrics"


@app.command()
def up(
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    broker: Annotated[
        str | None, Option(metavar="KIND", help="For a new data folder: redis or embedded.")
    ] = None,
    bind: options.Bind = None,
    port: options.Port = None,
    web_port: options.WebPort = None,
    advertise: options.Advertise = None,
    code: options.Code = None,
    bots: Annotated[int | None, Option(metavar="N", help="How many house bots; by default 2.")] = None,
    pace: options.Pace = None,
    shards: Annotated[int | None, Option(metavar="N", help="How many dealers share the tables.")] = None,
    metrics_port: _MetricsPort = None,
    log_level: options.LogLevel = None,
    config: options.Config = None,
) -> None:
    """Run a whole room, until Ctrl-C."""
    from felt.base import runtime
    from felt_cli import hosting
    from felt_cli.own_room import note_own_room
    from felt_cli.settings import load

    settings = load(
        config,
        data=data,
        redis=redis,
        archive=archive,
        broker=broker,
        bind=bind,
        port=port,
        web_port=web_port,
        advertise=advertise,
        code=code,
        bots=bots,
        pace=pace,
        shards=shards,
        metrics_port=metrics_port,
        log_level=log_level,
    )
    note_own_room(settings)
    runtime.configure_logs("room", settings.log_level or "warning")
    runtime.run(runtime.until_stopped(hosting.host(settings)))


serving = Typer(help="Run one service on a Redis of your own, or a gateway.", no_args_is_help=True)
app.add_typer(serving, name="serve")


@serving.command("dealer", help="Run the dealer of a --shard; beside another, as its standby.")
@serving.command("bank", help="Run a bank; beside another, as its standby.")
@serving.command("edge", help="Run an edge, which takes --bind and --port.")
@serving.command("archiver", help="Keep moving old rounds from Redis to the folder that --archive names.")
@serving.command("metrics", help="Serve the whole room's metrics, on --metrics-port.")
def serve(
    context: Context,
    redis: options.Redis = None,
    data: options.Data = None,
    archive: options.Archive = None,
    shard: _Shard = None,
    bind: options.Bind = None,
    port: options.Port = None,
    code: options.Code = None,
    metrics_port: _MetricsPort = None,
    log_level: options.LogLevel = None,
    config: options.Config = None,
) -> None:
    from felt.base import runtime
    from felt_cli import hosting
    from felt_cli.own_room import note_own_room
    from felt_cli.settings import load
    from felt_house.services import process_name

    service, settings = (
        str(context.info_name),
        load(
            config,
            redis=redis,
            data=data,
            archive=archive,
            shard=shard,
            bind=bind,
            port=port,
            code=code,
            metrics_port=metrics_port,
            log_level=log_level,
        ),
    )
    if service == Service.EDGE:
        note_own_room(settings)
    runtime.configure_logs(process_name(service, settings.shard), settings.log_level or "info")
    runtime.run(runtime.until_stopped(hosting.serve(service, settings)))


@app.command()
def health(
    service: Annotated[Service, Argument(help="Which one.")],
    data: options.Data = None,
    redis: options.Redis = None,
    shard: _Shard = None,
    host: options.Host = None,
    port: options.Port = None,
    code: options.Code = None,
    bind: Annotated[str | None, Option(metavar="ADDR", help="Where the page or the metrics listen.")] = None,
    web_port: options.WebPort = None,
    metrics_port: Annotated[int | None, Option(metavar="N", help="The metrics' TCP port.")] = None,
    config: options.Config = None,
) -> None:
    """Exit with 0 if a service is getting its work done, and else with 1."""
    from felt.base import runtime
    from felt_cli.health import check_health
    from felt_cli.settings import load

    settings = load(
        config,
        data=data,
        redis=redis,
        shard=shard,
        host=host,
        port=port,
        code=code,
        bind=bind,
        web_port=web_port,
        metrics_port=metrics_port,
    )
    runtime.run(check_health(service, settings, by_folder=bool(data and not redis)))


@app.command("redis-url")
def redis_url(data: options.Data = None, config: options.Config = None) -> None:
    """Print a read-only URL for redis-cli and your own consumers."""
    from felt_cli import hosting
    from felt_cli.settings import load

    print(hosting.reader_url(load(config, data=data)))


@app.command("redis-users")
def redis_users(folder: Annotated[Path, Argument(help="Where the passwords are kept.")]) -> None:
    """Make a user for each service, for a Redis of your own. Passwords that exist are kept."""
    from felt.base.errors import printable
    from felt_house.passwords import write_users

    print(printable(f"Start Redis with --aclfile {write_users(folder.absolute())}"))


@app.command("accept-loss")
def accept_loss(
    data: options.Data = None, redis: options.Redis = None, config: options.Config = None
) -> None:
    """Let a room that halted over lost data go on with what is left."""
    from felt_cli import hosting
    from felt_cli.reading import read_room

    read_room(config, data, redis, lambda room: hosting.accept_loss(room.store), writable=True)
