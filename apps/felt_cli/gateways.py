"""Commands that run a gateway to an edge, and the demo."""

from typing import Annotated

from typer import Option, Typer

from felt_cli import options
from felt_cli.running import serving

app = Typer()


@serving.command()
def web(
    host: Annotated[
        str | None, Option(metavar="ADDR", help="The edge's machine; by default this one.")
    ] = None,
    port: options.Port = None,
    bind: options.Bind = None,
    web_port: options.WebPort = None,
    encrypt: options.Encrypt = None,
    config: options.Config = None,
    advertise: options.Advertise = None,
) -> None:
    """Serve the browser's pages for an edge."""
    from felt.base import runtime
    from felt_cli import windows
    from felt_cli.settings import load

    settings = load(
        config, host=host, port=port, bind=bind, web_port=web_port, encrypt=encrypt, advertise=advertise
    )
    runtime.run(runtime.until_stopped(windows.serve(settings)))


@app.command()
def demo(
    rules: Annotated[str | None, Option(metavar="NAME", help="By default duel-blind.")] = None,
    config: options.Config = None,
) -> None:
    """Open two players' windows and the bank's on a throwaway room, until Ctrl-C."""
    from felt.base import runtime
    from felt_cli import windows
    from felt_cli.settings import load

    runtime.configure_logs("room", "warning")
    runtime.run(runtime.until_stopped(windows.demo(load(config, rules=rules))))


@serving.command()
def zmq(
    host: Annotated[
        str | None, Option(metavar="ADDR", help="The edge's machine; by default this one.")
    ] = None,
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
    from felt.base import runtime
    from felt_cli import bridging
    from felt_cli.settings import load

    settings = load(config, host=host, port=port, code=code, log_level=log_level)
    runtime.configure_logs("zmq", settings.log_level or "info")
    runtime.run(runtime.until_stopped(bridging.bridge(settings, bind, pull_port, pub_port, gap)))
