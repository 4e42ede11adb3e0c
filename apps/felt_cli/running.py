"""Commands that run a room."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Context, Option, Typer

from felt_cli import options

app = Typer()


class Service(StrEnum):
    DEALER = "dealer"
    BANK = "bank"
    EDGE = "edge"
    WEB = "web"


@app.command()
def up(
    data: options.Data = None,
    redis: options.Redis = None,
    broker: Annotated[
        str | None, Option(metavar="KIND", help="For a new data folder: redis or embedded.")
    ] = None,
    bind: options.Bind = None,
    port: options.Port = None,
    web_port: options.WebPort = None,
    advertise: Annotated[
        str | None, Option(metavar="ADDR", help="The address in links and the QR code.")
    ] = None,
    code: options.Code = None,
    bots: Annotated[int | None, Option(metavar="N", help="How many house bots; by default 2.")] = None,
    pace: options.Pace = None,
    log_level: options.LogLevel = None,
    config: options.Config = None,
) -> None:
    """Run a whole room, until Ctrl-C."""
    from felt import runtime
    from felt_cli import hosting
    from felt_cli.settings import load

    settings = load(
        config,
        data=data,
        redis=redis,
        broker=broker,
        bind=bind,
        port=port,
        web_port=web_port,
        advertise=advertise,
        code=code,
        bots=bots,
        pace=pace,
        log_level=log_level,
    )
    runtime.configure_logs("room", settings.log_level or "warning")
    runtime.run(runtime.until_stopped(hosting.host(settings)))


serving = Typer(help="Run one service on a Redis of your own, or a gateway.", no_args_is_help=True)
app.add_typer(serving, name="serve")


@serving.command("dealer", help="Run a dealer; beside another, as its standby.")
@serving.command("bank", help="Run a bank; beside another, as its standby.")
@serving.command("edge", help="Run an edge, which takes --bind and --port.")
def serve(
    context: Context,
    redis: options.Redis = None,
    bind: options.Bind = None,
    port: options.Port = None,
    code: options.Code = None,
    log_level: options.LogLevel = None,
    config: options.Config = None,
) -> None:
    from felt import runtime
    from felt_cli import hosting
    from felt_cli.settings import load

    service, settings = (
        str(context.info_name),
        load(config, redis=redis, bind=bind, port=port, code=code, log_level=log_level),
    )
    runtime.configure_logs(service, settings.log_level or "info")
    runtime.run(runtime.until_stopped(hosting.serve(service, settings)))


@app.command()
def health(
    service: Annotated[Service, Argument(help="Which one.")],
    redis: options.Redis = None,
    host: options.Host = None,
    port: options.Port = None,
    config: options.Config = None,
) -> None:
    """Exit with 0 if a service is at work, and else with 1."""
    from felt import runtime
    from felt_cli import hosting
    from felt_cli.settings import load

    runtime.run(hosting.check_health(service, load(config, redis=redis, host=host, port=port)))


@app.command("redis-url")
def redis_url(data: options.Data = None, config: options.Config = None) -> None:
    """Print a read-only URL for redis-cli and your own consumers."""
    from felt_cli import hosting
    from felt_cli.settings import load

    print(hosting.reader_url(load(config, data=data)))


@app.command("accept-loss")
def accept_loss(
    data: options.Data = None, redis: options.Redis = None, config: options.Config = None
) -> None:
    """Let a room that halted over lost data go on with what is left."""
    from felt_cli import hosting
    from felt_cli.reading import read_room

    read_room(config, data, redis, lambda room: hosting.accept_loss(room.store), writable=True)
