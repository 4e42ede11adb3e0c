"""Commands for players."""

from typing import Annotated

from typer import Argument, Option, Typer

from felt_cli import options

app = Typer()


@app.command()
def tables(
    host: options.Host = None,
    port: options.Port = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """List the open tables."""
    from felt import runtime
    from felt_cli.settings import load
    from felt_terminal.lobby import show_tables

    settings = load(config, host=host, port=port)
    runtime.run(show_tables(settings.host, settings.port, as_json=as_json))


@app.command()
def play(
    name: options.Name = None,
    rules: options.Rules = None,
    table: options.Table = None,
    demo: Annotated[bool, Option("--demo", help="Let the house strategy play, and say why.")] = False,
    plain: options.Plain = False,
    gui: Annotated[bool, Option("--gui", help="Play in the browser.")] = False,
    buy_in: Annotated[
        int | None, Option(metavar="N", min=0, help="Chips to sit down with; by default all.")
    ] = None,
    players: options.Players = None,
    pace: options.Pace = None,
    rounds: options.Rounds = None,
    host: options.Host = None,
    port: options.Port = None,
    config: options.Config = None,
) -> None:
    """Find a table and play."""
    from felt import runtime
    from felt.client import join
    from felt.client.autoplay import Autoplay
    from felt.client.keyring import Keyring
    from felt.errors import BadInputError
    from felt_cli.settings import load
    from felt_terminal import visits
    from felt_terminal.screen import Screen, fills_the_screen
    from felt_terminal.seat import Manner

    if rounds and not demo:
        raise BadInputError("--rounds goes with --demo; on your own, type q to leave.")
    s = load(config, name=name, rules=rules, table=table, pace=pace, host=host, port=port)
    if gui:
        from felt_cli.windows import play_in_browser

        runtime.run(runtime.until_stopped(play_in_browser(s)))
        return
    keyring, manner = Keyring(s.keys), Manner(s.pace, s.confirm_folds)
    if fills_the_screen(plain):
        from felt_terminal.fullscreen.outing import Outing, Wishes
        from felt_terminal.fullscreen.program import Program, show

        wishes = Wishes(s.name, s.rules, s.table, buy_in, players, demo, rounds)
        visit = show(Program(Outing(s.host, s.port, keyring, manner, wishes).play))
    else:
        visit = visits.play(
            lambda name, key: join(
                name,
                key=key,
                rules=s.rules,
                table=s.table,
                buy_in=buy_in,
                players=players,
                host=s.host,
                port=s.port,
                timeout=visits.FIND_SECONDS,
            ),
            s.name,
            keyring,
            Screen(plain=True),
            Autoplay(s.pace, rounds=rounds) if demo else manner,
        )
    runtime.run(runtime.until_stopped(visit))


@app.command()
def watch(
    table: Annotated[str, Argument(help="A table, such as vegas-1.")],
    plain: options.Plain = False,
    host: options.Host = None,
    port: options.Port = None,
    config: options.Config = None,
) -> None:
    """Follow a table as a spectator, until Ctrl-C."""
    from felt import client, runtime
    from felt_cli.settings import load
    from felt_terminal.screen import Screen, fills_the_screen
    from felt_terminal.visits import FIND_SECONDS, spectate

    settings = load(config, host=host, port=port)
    visit = client.watch(table, host=settings.host, port=settings.port, timeout=FIND_SECONDS)
    if fills_the_screen(plain):
        from felt_terminal.fullscreen.outing import look_on
        from felt_terminal.fullscreen.program import Program, show

        watching = show(Program(lambda program: look_on(program, visit)))
    else:
        watching = spectate(visit, Screen(plain=True))
    runtime.run(runtime.until_stopped(watching))
