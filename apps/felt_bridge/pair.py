"""Which two names the bridge carries. All hear one PUB socket, so a second duel would confuse the first."""

from collections.abc import Callable

import structlog

from felt.protocol.text import Verb, is_hint

_ROUND_SECONDS = 600  # after which a round whose result never came is taken to be over

log = structlog.get_logger()


class Pair:
    def __init__(
        self, send: Callable[[str], None], now: Callable[[], float], code: str | None = None
    ) -> None:
        self._send, self._now = send, now
        self._after_name = f"duel>{code}>" if code else ""
        self._asked: dict[str, bool] = {}  # by name: whether it has asked for the next round
        self._next: str | None = None  # a third player, who asked during a duel
        self._dealt_at: float | None = None

    def carry(self, verb: Verb, name: str) -> None:
        if verb is not Verb.JOIN:
            if name in self._asked:
                self._send(f"BlackJack>game?>{name}>{verb.name.lower()}>")
            if verb is Verb.QUIT:
                self._asked.pop(name, None)
        elif name in self._asked or self._make_room():
            self._asked[name] = True
            self._send(f"BlackJack>join?>{name}>{self._after_name}")
        else:
            self._next = name
            log.info("a third player waits for a place", name=name)

    def _make_room(self) -> bool:
        """A client quits without a word, so a newcomer takes the place of one who has not asked for more."""
        if len(self._asked) < 2:
            return True
        if self._dealt_at is not None and self._now() < self._dealt_at + _ROUND_SECONDS:
            return False
        absent = [name for name, asked in self._asked.items() if not asked or self._dealt_at is not None]
        for name in absent:
            self.carry(Verb.QUIT, name)
        return bool(absent)

    def heard(self, line: bytes) -> None:
        if line.startswith(b"BlackJack>join!>"):
            self._asked, self._dealt_at = dict.fromkeys(self._asked, False), self._now()
        elif line.startswith(b"BlackJack>winner!>"):
            self._dealt_at = None
        elif is_hint(line):
            # One who was refused, or whom the edge has given up on, holds no place.
            for name in list(self._asked):
                signs = (f">The name {name} is", f">{name} has left the table", ">Nobody came")
                if any(sign.encode() in line for sign in signs) and not (
                    signs[1].encode() in line and self._asked[name]
                ):
                    del self._asked[name]
            if self._next and len(self._asked) < 2:
                name, self._next = self._next, None
                self.carry(Verb.JOIN, name)
