"""Commands for players."""

from typing import Annotated

from typer import Argument, Exit, Option, Typer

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
    from felt.base import runtime
    from felt_cli.settings import load
    from felt_terminal.lobby import show_tables

    settings = load(config, host=host, port=port)
    if not runtime.run(show_tables(settings.host, settings.port, as_json=as_json)):
        raise Exit(1)


@app.command()
def play(
    link: Annotated[
        str | None, Argument(metavar="[LINK]", help="From the host, or from your other device; in quotes.")
    ] = None,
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
    code: options.Code = None,
    encrypt: options.Encrypt = None,
    host: options.Host = None,
    port: options.Port = None,
    config: options.Config = None,
    use_key: options.UseKey = None,
) -> None:
    """Find a table and play."""
    from felt.base import runtime
    from felt.base.errors import BadInputError
    from felt.client.keyring import Keyring
    from felt.client.room_links import RoomLink, read_link
    from felt_cli.own_room import note_own_room
    from felt_cli.settings import load
    from felt_terminal import visits
    from felt_terminal.arrival import Venue, Wishes
    from felt_terminal.screen import Screen, fills_the_screen
    from felt_terminal.seat import Manner

    if rounds and not demo:
        raise BadInputError("--rounds goes with --demo; on your own, type q to leave.")
    linked = RoomLink("") if link is None else read_link(link)
    if name and linked.name:
        raise BadInputError(f"That link is {linked.name}'s; leave out --name.")
    s = load(
        config,
        name=name or linked.name,
        rules=rules,
        table=table or (None if rules else linked.table),
        pace=pace,
        code=code or linked.code,
        encrypt=encrypt,
        host=host or linked.host or None,
        port=port or linked.port,
    )
    note_own_room(s)
    if gui:
        from felt_cli.windows import play_in_browser

        runtime.run(runtime.until_stopped(play_in_browser(s, linked.key, use_key)))
        return
    # Settings that name both a room and its address for others speak of one room; a flag may name any.
    is_own = bool(s.host) and not (host or linked.host)
    venue, keyring, manner = (
        Venue(s.host, s.port, s.code, s.encrypt, advertise=s.advertise, is_own=is_own),
        Keyring(s.keys),
        Manner(s.pace, s.confirm_folds),
    )
    wishes = Wishes(s.name, s.rules, s.table, buy_in, players, demo, rounds, linked.key, use_key=use_key)
    if fills_the_screen(plain):
        from felt_terminal.fullscreen.outing import Outing
        from felt_terminal.fullscreen.program import Program, show

        visit = show(Program(Outing(venue, keyring, manner, wishes).play))
    else:
        visit = visits.play(venue, wishes, keyring, Screen(plain=True), manner)
    runtime.run(runtime.until_stopped(visit))


@app.command()
def watch(
    table: Annotated[str, Argument(help="A table, such as vegas-1.")],
    plain: options.Plain = False,
    code: options.Code = None,
    encrypt: options.Encrypt = None,
    host: options.Host = None,
    port: options.Port = None,
    config: options.Config = None,
) -> None:
    """Follow a table as a spectator, until Ctrl-C."""
    from felt.base import runtime
    from felt_cli.settings import load
    from felt_terminal.arrival import Venue
    from felt_terminal.screen import Screen, fills_the_screen
    from felt_terminal.visits import spectate

    settings = load(config, code=code, encrypt=encrypt, host=host, port=port)
    venue = Venue(settings.host, settings.port, settings.code, settings.encrypt)
    if fills_the_screen(plain):
        from felt_terminal.fullscreen.outing import look_on
        from felt_terminal.fullscreen.program import Program, show

        watching = show(Program(lambda program: look_on(program, venue, table)))
    else:
        watching = spectate(venue, table, Screen(plain=True))
    runtime.run(runtime.until_stopped(watching))
