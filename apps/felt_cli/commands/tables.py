"""`felt tables`."""

from typer import Exit

from felt.base import runtime
from felt_cli import options
from felt_cli.settings import load
from felt_terminal.lobby import show_tables


def tables(
    host: options.Host = None,
    port: options.Port = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    settings = load(config, host=host, port=port)
    if not runtime.run(show_tables(settings.host, settings.port, as_json=as_json)):
        raise Exit(1)
