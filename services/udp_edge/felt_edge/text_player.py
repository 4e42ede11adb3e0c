"""One text player's stand-in: an ordinary JSON client inside the edge, which does what their lines say."""

from collections import deque
from random import Random

from felt.base.errors import Code, RefusedError
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Moved
from felt.protocol.connection import Connection, Stage
from felt.protocol.requests import Join
from felt.protocol.text import Line, Verb, is_hint, write_line
from felt_edge.sessions import Peer
from felt_edge.text_voice import Voice

DEFAULT_RULES = "duel"
_MAX_WAITING_LINES = 64
_JOIN_SECONDS = 30


class TextPlayer:
    """A text client cannot say that it is still there, so one that falls silent is made to leave."""

    def __init__(self, line: Line, peer: Peer, chance: Random, now: float) -> None:
        self.name, self.peer, self.rules = line.name, peer, line.rules or DEFAULT_RULES
        self.said: list[tuple[int, bytes]] = []
        self._chance, self._code = chance, line.code
        self._waiting: deque[Verb] = deque()
        self._last_line = write_line("help", "Waiting for another player.")  # the answer to `look`
        self._heard_at = self._opened_at = now
        self._timed_out = False
        self.moving_on = False  # to another table
        # Only a join begins a sitting. Any other line may be from one who sat before the edge restarted.
        self._connect(now, resume=line.verb is not Verb.JOIN)

    def _connect(self, now: float, *, resume: bool) -> None:
        key = "{}:{}".format(*self.peer.address)
        join = Join(xid="-", name=self.name, key=key, rules=self.rules, code=self._code, resume=resume)
        self.connection = Connection(join, self._chance, now, seeds=False)  # they would be the house's own
        self._voice: Voice | None = None
        self._leaving = False

    @property
    def gone(self) -> bool:
        return self.connection.stage is Stage.CLOSED

    @property
    def waits_alone(self) -> bool:
        view = self.connection.view
        return view.ready and not view.dealt and view.seated == 1 and not self._leaving

    def hear(self, line: Line, *, typed_ahead: bool, now: float) -> None:
        """A move that follows another line in one datagram waits for its turn; any other must be in turn."""
        connection, view = self.connection, self.connection.view
        self._heard_at, self._timed_out, self._code = now, False, line.code or self._code
        settled = connection.caught_up and connection.idle and not (self._waiting or typed_ahead)
        if line.verb in (Verb.HIT, Verb.STAND) and settled and not view.turn:
            self._hint("It is not your turn." if view.ready else "Send join? to play another round.")
        elif line.verb is Verb.JOIN and line.rules not in (None, self.rules):
            self.rules, self.moving_on = line.rules or self.rules, True
        elif self._leaving and line.verb is not Verb.QUIT:
            self.moving_on |= line.verb is Verb.JOIN
            next_seat = "; you get a new seat when it ends" if self.moving_on else ""
            self._hint(f"You have quit this round{next_seat}.")
        elif line.verb is Verb.JOIN and view.ready and not view.dealt:
            self._hint("Waiting for another player.")
        elif line.verb is Verb.QUIT and not typed_ahead:
            self._waiting = deque([Verb.QUIT])
        elif len(self._waiting) < _MAX_WAITING_LINES:
            self._waiting.append(line.verb)

    def step(self, now: float) -> None:
        """Tell what has happened, and do what can be done."""
        connection = self.connection
        if connection.welcome and (connection.caught_up or self.gone):
            self._tell(now)
        if self.gone:
            self._part(now)
        elif connection.welcome is None and now > self._heard_at + _JOIN_SECONDS:
            self._hint("The room does not answer; try again.")
            connection.close(None)
        elif connection.caught_up and connection.idle and not self._leaving:
            self._act(now)

    def _tell(self, now: float) -> None:
        connection, events = self.connection, list(self.connection.events)
        assert connection.welcome is not None
        connection.events.clear()
        catching_up = self._voice is None
        self._voice = self._voice or Voice(connection.welcome, self.name)
        lines = list(self._voice.lines(events))
        self._last_line = next((line for _, line in reversed(lines) if not is_hint(line)), self._last_line)
        if not (catching_up or self._leaving):
            self.said += lines
        for event in events:
            if isinstance(event, RoundOpened):
                self._opened_at = now
                # Moves that were typed ahead for a round do not spill into the next.
                while not catching_up and self._waiting and self._waiting[0] in (Verb.HIT, Verb.STAND):
                    self._waiting.popleft()
            elif isinstance(event, Moved) and event.seat == connection.welcome.seat and not catching_up:
                self._timed_out = event.timed_out

    def _act(self, now: float) -> None:
        connection, view = self.connection, self.connection.view
        while self._waiting and self._waiting[0] is Verb.LOOK:
            self._waiting.popleft()
            self.said.append((connection.seq, self._last_line))
        verb = self._waiting[0] if self._waiting else None
        if verb is Verb.QUIT or self.moving_on or (not view.dealt and verb is None and self._is_absent(now)):
            if self.waits_alone and verb is None and not self.moving_on:
                self._hint("Nobody came; send join? to wait again.")
            if verb is Verb.QUIT:
                self._waiting.popleft()
                self._hint("You have left the table.")
            self._leaving = True
            connection.command("leave", now)
        elif verb is Verb.JOIN and not view.dealt:
            self._waiting.popleft()
            if not view.ready:
                connection.command("ready", now, round=view.round)
        elif verb in (Verb.HIT, Verb.STAND) and view.turn:
            connection.command(self._waiting.popleft().name.lower(), now, turn=view.turn.seq)

    def _is_absent(self, now: float) -> bool:
        assert self.connection.welcome is not None
        rules, ready = self.connection.welcome.rule_set, self.connection.view.ready
        patience = rules.idle_seconds if ready else min(rules.ready_seconds, rules.idle_seconds)
        return self._timed_out or now > max(self._heard_at, self._opened_at) + patience

    def _part(self, now: float) -> None:
        failure = self.connection.failure
        code = failure.code if isinstance(failure, RefusedError) else None
        if failure is None and (self.moving_on or Verb.JOIN in self._waiting):
            self._waiting = deque([Verb.JOIN])
            self.moving_on = False
            self._connect(now, resume=False)
        elif code == Code.BAD_KEY:
            self._hint(
                f"The name {self.name} is someone else's; choose another. "
                "If it was yours, it is free once its seat times out."
            )
        elif code == Code.NOT_SEATED:
            self._hint(f"You have no seat; send BlackJack>join?>{self.name}> for one.")
        elif code == Code.BAD_CODE:
            self._hint(f"{failure} Then send BlackJack>join?>{self.name}>{self.rules}>CODE")
        elif failure:
            self._hint(str(failure))

    def _hint(self, text: str) -> None:
        self.said.append((self.connection.seq, write_line("help", text)))
