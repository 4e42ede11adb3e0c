"""Flags that several commands share. None means "not given", so that a variable or felt.toml may say."""

from pathlib import Path
from typing import Annotated

from typer import Option

from felt.base.limits import MAX_ENTRANTS

Config = Annotated[Path | None, Option(metavar="FILE", help="Settings; by default felt.toml, if it is here.")]
Data = Annotated[Path | None, Option(metavar="DIR", help="The room's data folder; by default your own.")]
Archive = Annotated[
    Path | None,
    Option("--archive", metavar="DIR", help="The archive's folder; by default in the data folder."),
]
Redis = Annotated[str | None, Option(metavar="URL", help="The Redis or Valkey that holds the room.")]
Bind = Annotated[str | None, Option(metavar="ADDR", help="The address to listen on; by default all.")]
Port = Annotated[int | None, Option(metavar="N", help="The room's UDP port; by default 2121.")]
WebPort = Annotated[int | None, Option(metavar="N", help="The page's TCP port; by default 8121.")]
Host = Annotated[
    str | None, Option(metavar="ADDR", help="The room's machine; by default this one, then broadcast.")
]
Name = Annotated[str | None, Option("--name", metavar="NAME", help="The player's name.")]
Rules = Annotated[str | None, Option(metavar="NAME", help="Sit at any table with these rules.")]
Table = Annotated[str | None, Option(metavar="NAME", help="A table, such as vegas-1.")]
Pace = Annotated[
    float | None, Option(metavar="SECONDS", help="The time a bot takes for a move; 0 is at once.")
]
Rounds = Annotated[
    int | None, Option(metavar="N", min=1, help="Leave after so many rounds (with --demo, for play).")
]
Round = Annotated[int | None, Option("--round", metavar="N", min=1, help="Only this round.")]
Seat = Annotated[int | None, Option(metavar="N", min=0, help="Hidden cards only of this seat's one player.")]
Viewer = Annotated[str | None, Option("--name", metavar="NAME", help="Only what this player saw.")]
Public = Annotated[bool, Option("--public", help="Only what a spectator could see.")]
Seq = Annotated[int | None, Option("--seq", metavar="N", min=1, help="An event's number in the table's log.")]
Plain = Annotated[bool, Option("--plain", help="Lines in, lines out, and no colour.")]
Json = Annotated[bool, Option("--json", help="Print only JSON.")]
LogLevel = Annotated[str | None, Option(metavar="LEVEL", help="debug, info, warning or error.")]
Players = Annotated[
    int | None,
    Option(metavar="N", min=2, max=MAX_ENTRANTS, help="How many a tournament or a freezeout starts with."),
]
Code = Annotated[
    str | None,
    Option(metavar="WORD", help='The word that joining and watching need. A room keeps it until given "".'),
]
Encrypt = Annotated[
    bool | None, Option("--encrypt/--no-encrypt", help="Speak DTLS to the room; by default yes.")
]
UseKey = Annotated[
    str | None,
    Option(
        metavar="WHICH", help="Hand this room the key last used at HOST:PORT, the 'shared' key, or its 'own'."
    ),
]
Advertise = Annotated[str | None, Option(metavar="ADDR", help="The address in links and the QR code.")]
Shard = Annotated[int | None, Option(metavar="K", help="A dealer's shard; they count from 0.")]
MetricsPort = Annotated[int | None, Option(metavar="N", help="Serve Prometheus's metrics on this TCP port.")]
Broker = Annotated[str | None, Option(metavar="KIND", help="For a new data folder: redis or embedded.")]
Strategy = Annotated[
    str,
    Option(
        metavar="BOT",
        help="basic (the chart), counter (Hi-Lo, with a bet spread), exact (remembers every card shown), "
        "caller, raiser, random, a file of your own with act(view), such as ./mine.py, or for poker "
        "acpc:COMMAND.",
    ),
]
