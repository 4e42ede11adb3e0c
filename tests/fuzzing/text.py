"""Lines of the text dialect, from two addresses: every answer is one short line, fit for a terminal."""

from felt.base.errors import BadInputError
from felt.protocol.text import is_text, lines_in, read_line, write_line
from felt_edge.sessions import Peer
from fuzzing.room import MAX_DATAGRAMS, earns_a_room, menu_of, open_room, padded_for_a_room
from simulation import clock

WORDS = ["BlackJack", "join?", "game?", "game!", "ann", "bob", "ANN", "hit", "stand", "look", "quit", "help"]
WORDS += ["duel", "duel-blind", "classic", "vegas", "\r", "\0", ">", "\ufeff", "é" * 16, "2", "~", "cash"]
MENU = menu_of("duel", "duel-blind", "classic", "vegas", "cash", "tournament")


def seeds():
    """A line is a datagram. One that starts with 2 comes from a second address, and ~ lets a minute pass."""
    evenings = [
        "join?>ann> 2join?>bob> game?>ann>hit> 2game?>bob>h> game?>ann>stand> 2game?>bob>s> join?>ann> ~",
        "join?>ann>classic> join?>bob>classic> game?>ann>look> game?>ann>s> game?>bob>s> game?>ann>quit>",
        "join?>ann>duel-blind>\rBlackJack>join?>bob>duel-blind> ~ 2join?>ann> 2game?>ann>h> join?>cy>vegas>",
        "join?>ann>cash> join?>ann>tournament>word> join?>bob>duel-1> join?>cy>>word> game?>cy>look>",
    ]
    texts = [evening.replace(" ", "\n").split("\n") for evening in evenings]
    spelled = ["help\nhello there", *("\n".join(map(_spelled, lines)) + "\n" for lines in texts)]
    return [padded_for_a_room(text.encode()) for text in spelled]


def _spelled(line):
    return line if line == "~" else f"2BlackJack>{line[1:]}" if line[0] == "2" else f"BlackJack>{line}"


def check(data):
    is_text(data)
    for text in lines_in(data):
        try:
            if line := read_line(text.removeprefix("2")):
                _check_answer(write_line("game", text, line.name) + b"\n")
        except BadInputError as hint:
            _check_answer(write_line("help", str(hint)) + b"\n")
    if earns_a_room(data):
        clock.run(_visit(data.split(b"\n")[:MAX_DATAGRAMS]))


async def _visit(lines):
    async with open_room(MENU) as room:
        for line in lines:
            sender = Peer(("127.0.0.1", 2 if line.startswith(b"2") else 1))
            if not (is_text(data := line.removeprefix(b"2") + b"\n") or line == b"~"):
                continue
            for answer, _ in await room.exchange(data, sender, 61 if line == b"~" else 0.01):
                _check_answer(answer)


def _check_answer(answer):
    assert len(answer) < 256, answer
    assert answer.startswith(b"BlackJack>"), answer
    assert answer.decode().removesuffix("\n").isprintable(), answer
