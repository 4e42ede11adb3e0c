"""Lines of the text dialect, from two addresses: every answer is one short line, fit for a terminal."""

from felt.protocol.text import is_text
from felt_edge.sessions import Peer
from fuzzing.room import MAX_DATAGRAMS, menu_of, open_room
from simulation import clock

WORDS = ["BlackJack", "join?", "game?", "game!", "ann", "bob", "ANN", "hit", "stand", "look", "quit", "help"]
WORDS += ["duel", "duel-blind", "classic", "vegas", "\r", "\0", ">", "\ufeff", "é" * 16, "2", "~"]
MENU = menu_of("duel", "duel-blind", "classic", "vegas")


def seeds():
    """A line is a datagram. One that starts with 2 comes from a second address, and ~ lets a minute pass."""
    evenings = [
        "join?>ann> 2join?>bob> game?>ann>hit> 2game?>bob>h> game?>ann>stand> 2game?>bob>s> join?>ann> ~",
        "join?>ann>classic> join?>bob>classic> game?>ann>look> game?>ann>s> game?>bob>s> game?>ann>quit>",
        "join?>ann>duel-blind>\rBlackJack>join?>bob>duel-blind> ~ 2join?>ann> 2game?>ann>h> join?>cy>vegas>",
    ]
    texts = [evening.replace(" ", "\n").split("\n") for evening in evenings]
    return [b"help\nhello there", *("\n".join(map(_spelled, lines)).encode() for lines in texts)]


def _spelled(line):
    return line if line == "~" else f"2BlackJack>{line[1:]}" if line[0] == "2" else f"BlackJack>{line}"


def check(data):
    clock.run(_visit(data.split(b"\n")[:MAX_DATAGRAMS]))


async def _visit(lines):
    async with open_room(MENU) as room:
        for line in lines:
            sender = Peer(("127.0.0.1", 2 if line.startswith(b"2") else 1))
            if not (is_text(data := line.removeprefix(b"2") + b"\n") or line == b"~"):
                continue
            for answer, _ in await room.exchange(data, sender, 61 if line == b"~" else 0.01):
                assert len(answer) < 256, answer
                assert answer.startswith(b"BlackJack>"), answer
                assert answer.decode().removesuffix("\n").isprintable(), answer
