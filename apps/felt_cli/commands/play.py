import asyncio
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from felt.base import runtime
from felt.base.errors import BadInputError
from felt.client.keyring import Keyring
from felt.client.room_links import RoomLink, is_local, read_link
from felt_cli import options
from felt_cli.browser import open_window
from felt_cli.own_room import note_own_room
from felt_cli.settings import Settings, load
from felt_terminal import visits
from felt_terminal.arrival import OwnTableWish, SeatRequest, Venue
from felt_terminal.screen import Screen, fills_the_screen

_GUI_PORT = 8122  # the same each time where it is free, since a browser keeps its keys by address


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
    mute: Annotated[bool, Option("--mute", help="Hide the chat.")] = False,
    own: Annotated[
        bool,
        Option(
            "--open", help="Open a table of your own, like --rules or else cash. So does each flag below."
        ),
    ] = False,
    blinds: Annotated[str | None, Option(metavar="S/B", help="Your own table's, such as 5/10.")] = None,
    buy_ins: Annotated[
        str | None, Option(metavar="LEAST-MOST", help="Your own table's, such as 200-1000.")
    ] = None,
    bets: Annotated[str | None, Option(metavar="LEAST-MOST", help="Your own blackjack table's.")] = None,
    seats: Annotated[str | None, Option(metavar="N", help="Your own table's.")] = None,
    clock: Annotated[str | None, Option(metavar="SECONDS", help="For a move at your own table.")] = None,
    entry: Annotated[str | None, Option(metavar="N", help="Your own tournament's, from the bank.")] = None,
    stack: Annotated[str | None, Option(metavar="N", help="Your own tournament's, in its chips.")] = None,
    length: Annotated[str | None, Option(metavar="MINUTES", help="Your own tournament's.")] = None,
    level: Annotated[str | None, Option(metavar="MINUTES", help="For each of its levels.")] = None,
    reentries: Annotated[str | None, Option(metavar="N", help="For each of its players.")] = None,
    private: Annotated[bool, Option("--private", help="Your own table is reached only by its link.")] = False,
) -> None:
    if rounds and not demo:
        raise BadInputError("--rounds goes with --demo; on your own, type q to leave.")
    linked = RoomLink("") if link is None else read_link(link)
    if name and linked.name:
        raise BadInputError(f"That link is {linked.name}'s; leave out --name.")
    form = {"blinds": blinds, "buy_ins": buy_ins, "bets": bets, "seats": seats, "clock": clock}
    form |= {"entry": entry, "stack": stack, "length": length, "level": level, "reentries": reentries}
    wish = OwnTableWish(form, private) if own or private or any(form.values()) else None
    if wish and (table or linked.table):
        raise BadInputError("A table of your own is a new one; leave out --table, or the table's link.")
    if wish and gui:
        raise BadInputError("In the browser, open your own table from the lobby.")
    settings = load(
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
    note_own_room(settings)
    # Settings that name both a room and its address for others speak of one room; a flag may name any.
    venue = settings.pass_to(Venue, is_own=bool(settings.host) and not (host or linked.host))
    keyring = Keyring(settings.keys)
    request = settings.pass_to(
        SeatRequest, buy_in=buy_in, players=players, demo=demo, rounds=rounds, key=linked.key, use_key=use_key
    )
    request = replace(request, mute=mute, own=wish, table=None if wish else request.table)
    if gui:
        visit = _play_in_browser(settings, venue, keyring, request)
    elif fills_the_screen(plain):
        from felt_terminal.fullscreen.navigation import Navigation
        from felt_terminal.fullscreen.program import Program, show

        visit = show(Program(Navigation(venue, keyring, request).play))
    else:
        visit = visits.play(venue, request, keyring, Screen(plain=True))
    runtime.run(runtime.until_stopped(visit))


async def _play_in_browser(settings: Settings, venue: Venue, keyring: Keyring, request: SeatRequest) -> None:
    from felt_web.listener import listen
    from felt_web.local_keys import LocalKeys
    from felt_web.server import serve_web

    room = await venue.find(settings.rules)
    listener = listen("127.0.0.1", _GUI_PORT, or_any=True)
    path = f"table?rules={settings.rules}" if settings.rules else ""
    if settings.table:
        path = f"table/{settings.table}?sit"
    # A pass to the terminal's keys goes along, so that the name has the same chips in both.
    name = settings.name or keyring.usual_name()
    keys = request.keys(name, keyring) if name else None
    player = RoomLink(
        room.host, code=settings.code, name=name, key=keys.browser_pass() if keys else None
    ).fragment
    print(f"The room at {room.host} is open in your browser, until Ctrl-C:")
    async with asyncio.TaskGroup() as group:
        group.create_task(
            serve_web(
                listener,
                venue.host or room.host,
                room.port,
                keyring,
                encrypt=settings.encrypt,
                advertise=settings.advertise if is_local(room.host) else None,
                local_keys=LocalKeys(keyring, keys, request.use_key),
            )
        )
        await open_window(f"http://127.0.0.1:{listener.getsockname()[1]}/{path}{player}")
