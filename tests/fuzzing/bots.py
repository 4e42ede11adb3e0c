"""A bot's answers in `felt match`, from a file or an ACPC program: whatever they are, play goes on."""

import pickle
from ast import literal_eval
from contextlib import suppress
from itertools import cycle

from felt.arena.acpc_bot import AcpcBot
from felt.arena.acpc_program import AcpcProgram
from felt.arena.bots import load_bot
from felt.base.errors import FeltError
from felt.engine.interface.bot import Bot
from felt.engine.registry import presets
from felt_cli.matches.bot_process import _reply
from felt_cli.matches.contestant import Contestant
from felt_cli.matches.plan import Plan, Session
from felt_cli.matches.session import play_hands

_PLAYERS = {"acpc": 2, "holdem": 3, "omaha": 4, "vegas": 1, "duel": 2}
WORDS = [
    *_PLAYERS,
    "file",
    "program",
    "ASKED",
    "MATCHSTATE",
    "f",
    "c",
    "k",
    "r20",
    "r200",
    "b20000",
    "#",
    ":",
]
WORDS += [
    "fold",
    "check",
    "call",
    "raise",
    "hit",
    "stand",
    "double",
    "split",
    "None",
    "True",
    "b'call'",
    "1j",
]


def seeds():
    """The first line has the kind of bot and the rules. The rest are its answers, at every seat in turn."""
    program = ["ASKED:c", "# thinking", "ASKED:r300", "ASKED:C\r", "MATCHSTATE:0:9::AsKs|:c", "ASKED:f"]
    poker = ['"call"', '("raise", 40)', '["raise", 250.0]', '"check"', '("fold", None)']
    texts = [
        *([f"program {rules}", *program] for rules in ("acpc", "holdem", "omaha")),
        *([f"file {rules}", *poker] for rules in ("holdem", "omaha")),
        *([f"file {rules}", "20", '"hit"', '"stand"', "10.0", '"double"'] for rules in ("vegas", "duel")),
    ]
    return ["\n".join(lines).encode() for lines in texts]


class _Program(AcpcProgram):
    """The real reader of lines, with these answers in place of a process."""

    def __init__(self, answers):
        self._answers, self._received, self._socket = answers, b"", self
        self._state, self._left = b"", 0

    def settimeout(self, seconds):
        pass

    def sendall(self, data):
        self._state, self._left = (data.split() or [self._state])[-1], 5

    def recv(self, most):
        if not self._left:
            raise TimeoutError
        self._left -= 1
        return next(self._answers).replace(b"ASKED", self._state, 1)[:most] + b"\n"

    def stop(self):
        pass


class _ProgramBot(AcpcBot):
    def __init__(self, answers):
        self._answers = answers
        super().__init__("acpc:fuzz")

    def _start(self):
        self._sent = 0
        return _Program(self._answers)


class _FileBot(Bot):
    """It answers with Python's literals, which go the way that they go between processes."""

    def __init__(self, answers):
        self._answers = answers

    def _literal(self, view):
        line = next(self._answers).decode(errors="replace")
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError, OverflowError):
            return literal_eval(line)
        return line

    def act(self, view):
        bot = load_bot(type("fuzz", (), {"act": self._literal, "bet": self._literal}))
        if isinstance(answer := pickle.loads(pickle.dumps(_reply(bot, [], view))), FeltError):
            raise answer
        return answer

    bet = act


def check(data):
    heading, *lines = data.split(b"\n")
    kind, _, name = heading.decode(errors="replace").partition(" ")
    if not lines or name not in _PLAYERS or (kind == "program" and name in ("vegas", "duel")):
        return
    places, answers, faults = tuple(range(_PLAYERS[name])), cycle(lines), []
    plan = Plan(("fuzz",) * len(places), presets()[name], hands=2, seed=len(data) % 16)
    make = _ProgramBot if kind == "program" else _FileBot
    seated = [Contestant(place, "fuzz", make(answers), faults.append) for place in places]
    for hand in play_hands(plan, Session(range(plan.hands), places), seated):
        assert name in ("vegas", "duel") or sum(hand.won) == sum(hand.score) == 0
    for fault in faults:
        assert fault.text.isprintable() and len(fault.text) < 1000, ascii(fault)
