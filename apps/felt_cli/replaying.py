"""`felt replay`."""

import json
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from typer import Exit

from felt.errors import FeltError, printable
from felt.games.events import Event
from felt.table.events import RoundOpened
from felt.table.replay import Replay, ReplayError
from felt_cli.log_files import SeatViewer, events_of, read_log_file
from felt_terminal.commentary import Commentary
from felt_terminal.screen import Screen

if TYPE_CHECKING:
    from felt_cli.reading import Record


class Telling:
    def __init__(self, round_number: int | None, seat: int | None, *, step: bool, as_json: bool) -> None:
        self.failed = False
        self._only, self._seat, self._step, self._as_json = round_number, seat, step, as_json
        self._screen = Screen()
        self._rounds = self._told = 0
        if step and not as_json:
            self._screen.say("Enter shows the next event, and q stops.", "dim")

    def tell_file(self, path: Path) -> None:
        with self._reporting(str(path)):
            replay, lines = Replay(), dict[int, int]()
            try:
                for line, event, is_end in read_log_file(path):
                    lines[id(event)] = line
                    done = replay.add(event)
                    self._tell(done, replay)
                    for told in done:
                        del lines[id(told)]
                    if is_end:  # exports may be joined into one file
                        self._tell(replay.finish(is_head=True), replay)
                        replay, lines = Replay(), {}
                self._tell(replay.finish(is_head=False), replay)
            except ReplayError as error:
                raise FeltError(f"Line {lines[id(error.event)]}: {error}.") from None
            if not self._told:
                raise FeltError(f"It holds no round {self._only}." if self._only else "It holds no events.")

    async def tell_table(self, room: "Record", table: str | None) -> None:
        played = {} if table else await _rounds_played(room)
        if not table:
            table = next((name for name, rounds in played.items() if rounds >= (self._only or 1)), None)
            if table is None:
                raise FeltError(
                    f"No table has finished {f'round {self._only}' if self._only else 'a round'} yet."
                )
            self._only = self._only or played[table]
        log = await room.log(table)
        if played and not self._as_json:
            self._screen.say(f"At {table}:", "bold")
        with self._reporting(table):
            replay = Replay()
            try:
                async for event in events_of(log, self._only):
                    self._tell(replay.add(event), replay)
                self._tell(replay.finish(is_head=True), replay)
            except ReplayError as error:
                raise FeltError(f"The log is wrong: {error}.") from None
        if played and not self._as_json:
            others = ", ".join(f"{name} has {rounds:,}" for name, rounds in list(played.items())[:10])
            self._screen.say(f"For any other round, add --table NAME --round N; {others}.", "dim")

    def _tell(self, events: Sequence[Event], replay: Replay) -> None:
        if not events or self._only not in (None, events[0].round):
            return
        self._told += 1
        self._rounds += replay.was_played
        if self._as_json:
            return
        assert isinstance(events[0], RoundOpened)
        commentary, viewer = Commentary(self._screen, events[0].game), SeatViewer(self._seat)
        for event in events:
            if commentary.tell(event if self._seat is None else viewer(event)) and self._step:
                self._step = _wait_for_enter()

    @contextmanager
    def _reporting(self, source: str) -> Iterator[None]:
        self._rounds, self._told, problem = 0, 0, None
        try:
            yield
        except FeltError as error:
            self.failed, problem = True, str(error)
        if self._as_json:
            print(
                json.dumps({"file": source, "ok": problem is None, "rounds": self._rounds, "error": problem})
            )
        elif problem:
            print(printable(f"{source}: {problem}"), file=sys.stderr)
        else:
            self._screen.say()
            rounds = f"{self._rounds:,} round{'' if self._rounds == 1 else 's'}"
            self._screen.say(
                f"{source}: {rounds} checked, and every event follows from the rules.", "green", [source]
            )


def _wait_for_enter() -> bool:
    """Returns whether there may be more input."""
    # asyncio's handler only cancels at the next await, which a blocked read never reaches.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        line = sys.stdin.readline()
    finally:
        signal.signal(signal.SIGINT, handler)
    if line.strip().lower() == "q":
        raise Exit
    return bool(line)


async def _rounds_played(room: "Record") -> dict[str, int]:
    """The last finished round of each table that has one; the table that finished one latest comes first."""
    ends = [((await log.last_round())[0], name) for name, log in (await room.logs()).items()]
    ends.sort(key=lambda end: end[0].at, reverse=True)
    return {name: opened.round - 1 for opened, name in ends if opened.round > 1}
