"""`felt replay`."""

import json
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from typer import Exit

from felt.errors import FeltError, printable, shown
from felt.files import read_toml
from felt.games.events import Event
from felt.limits import MAX_PHH_BYTES
from felt.phh.playback import Playback, play_back
from felt.table.events import RoundOpened
from felt.table.replay import Replay, ReplayError
from felt.table.views import view
from felt_cli.log_files import SeatViewer, span_of
from felt_cli.log_reading import read_log_file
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
        if path.suffix.lower() in (".phh", ".phhs"):
            self._tell_hands(path)
        else:
            self._tell_log(path)

    def _tell_hands(self, path: Path) -> None:
        result: dict[str, object] = {"finishing_stacks": None}
        with self._reporting(str(path), result):
            fields, stacks = read_toml(path, MAX_PHH_BYTES), []
            several = bool(fields) and all(isinstance(section, dict) for section in fields.values())
            for title, hand in fields.items() if several else [("", fields)]:
                if several and self._only not in (None, int(title) if title.isdecimal() else 0):
                    continue
                try:
                    stacks.append((playback := play_back(hand)).finishing_stacks)
                    result["finishing_stacks"] = stacks if several else stacks[0]
                    self._tell_hand(playback)
                    if playback.warning:
                        result["warning"] = playback.warning
                        print(printable(f"{path}: {playback.warning}"), file=sys.stderr)
                    if playback.disagreement:
                        raise FeltError(playback.disagreement)
                except FeltError as error:
                    raise FeltError(f"Hand {shown(title)}: {error}" if several else str(error)) from None
            if not stacks:
                raise FeltError(f"It holds no hand {self._only}.")

    def _tell_hand(self, playback: Playback) -> None:
        self._rounds += 1
        if not self._as_json:
            commentary = Commentary(self._screen, "holdem", names=playback.names)
            self._screen.say(
                "" if playback.scale == 1 else f"Amounts are told times {playback.scale}.", "dim"
            )
            owner = (
                playback.names[self._seat]
                if self._seat is not None and self._seat < len(playback.names)
                else None
            )
            self._narrate(
                commentary,
                playback.events if self._seat is None else [view(e, owner) for e in playback.events],
            )
            self._screen.say(f"The finishing stacks are {playback.finishing_stacks}.")

    def _narrate(self, commentary: Commentary, events: Iterable[Event]) -> None:
        for event in events:
            if commentary.tell(event) and self._step:
                self._step = _wait_for_enter()

    def _tell_log(self, path: Path) -> None:
        with self._reporting(str(path)):
            replay, unchecked = Replay(), list[tuple[int, Event, bool]]()
            try:
                for read in read_log_file(path):
                    unchecked.append(read)
                    _, event, is_end = read
                    if done := replay.add(event):
                        self._tell(done, replay)
                        unchecked = [read]
                    if is_end:  # exports may be joined into one file
                        self._tell(replay.finish(is_head=True), replay)
                        replay, unchecked = Replay(), []
                self._tell(replay.finish(is_head=False), replay)
            except ReplayError as error:
                line = next(line for line, event, _ in unchecked if event is error.event)
                raise FeltError(f"Line {line}: {error}.") from None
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
        with self._reporting(table), room.progress("Replaying", log.head, printing=not self._as_json):
            replay = Replay()
            try:
                async for page in log.pages(*await span_of(log, self._only)):
                    for event in page:
                        if done := replay.add(event):
                            self._tell(done, replay)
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
        seen = events if self._seat is None else map(SeatViewer(self._seat), events)
        self._narrate(Commentary(self._screen, events[0].game), seen)

    @contextmanager
    def _reporting(self, source: str, more: dict[str, object] | None = None) -> Iterator[None]:
        self._rounds, self._told, problem = 0, 0, None
        try:
            yield
        except FeltError as error:
            self.failed, problem = True, str(error)
        if self._as_json:
            print(
                json.dumps(
                    {
                        "file": source,
                        "ok": problem is None,
                        "rounds": self._rounds,
                        "error": problem,
                        **(more or {}),
                    }
                )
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
