"""The commands, and how an error ends one."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from felt.base.startup import import_logging_lightly, start_lightly
from felt_cli.commands import SUMMARIES

_ROOM_COMMANDS = ("up", "demo", "serve", "health")  # each needs structlog


class _LazyGroup(TyperGroup):
    """Lists the commands by their summaries, and imports only the one that is run."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name, help=summary) for name, summary in SUMMARIES.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        if name in _ROOM_COMMANDS:
            import_logging_lightly()
        return name, load_command(str(name)), rest


def load_command(name: str) -> Any:
    python_name = name.replace("-", "_")
    command = getattr(import_module(f"felt_cli.commands.{python_name}"), python_name)
    holder = typer.Typer(rich_markup_mode=None)
    if isinstance(command, typer.Typer):
        holder.add_typer(command, name=name, help=SUMMARIES[name], no_args_is_help=True)
    else:
        holder.command(name, help=f"{SUMMARIES[name]}\n\n{command.__doc__ or ''}")(command)
    return typer.main.get_group(holder).commands[name]


app = typer.Typer(
    cls=_LazyGroup,
    help="A card room for a LAN, where every round replays from its log. Start with: felt up",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("felt", version("felt-casino"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    start_lightly()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe carries UTF-8 whatever the locale; a terminal shows what it can.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name="felt")
    except Exception as error:
        sys.exit(_report(error))


def _report(error: Exception) -> int:
    from felt.base.errors import BadInputError, FeltError, printable

    if isinstance(error, OSError):
        message = f"{error.filename or 'The system says'}: {error.strerror or error}."
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # it may be standard output that failed
    elif isinstance(error, FeltError):
        message = str(error)
    else:
        raise error
    print(printable(message), file=sys.stderr)
    return 2 if isinstance(error, BadInputError) else 1
