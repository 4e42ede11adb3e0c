import json
import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from felt.audit.replay import Replay, ReplayError
from felt.base.errors import BadInputError, FeltError, printable, shown
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.engine.views import view
from felt_cli import options
from felt_cli.log_excerpts import SeatViewer, span_of
from felt_cli.log_files import is_phh, read_log_file
from felt_terminal.commentary import Commentary
from felt_terminal.screen import Screen

if TYPE_CHECKING:  # a file needs no broker, and a log needs no poker
    from felt_cli.phh_files import Judged
    from felt_cli.room_record import RoomRecord


def replay(
    files: Annotated[
        list[Path] | None, Argument(help="Exported logs or .phh hands; - is standard input.")
    ] = None,
    table: options.Table = None,
    round_number: options.Round = None,
    seat: options.Seat = None,
    step: Annotated[bool, Option("--step", help="Wait for Enter after each event.")] = False,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """With no file or table, it tells the room's latest round."""
    if files and table:
        raise BadInputError("Give files or --table, not both.")
    replayer = Replayer(round_number, seat, step=step, as_json=as_json)
    if files:
        for path in files:
            replayer.tell_file(path)
    else:
        from felt_cli.room_record import read_room, room_settings

        settings = room_settings(config, data, redis, archive=archive)
        read_room(settings, lambda room: replayer.tell_table(room, table))
    raise Exit(1 if replayer.failed else 0)


class Replayer:
    def __init__(self, round_number: int | None, seat: int | None, *, step: bool, as_json: bool) -> None:
        self.failed = False
        self._only, self._seat, self._step, self._as_json = round_number, seat, step, as_json
        self._screen = Screen()
        self._rounds = self._told = 0
        if step and not as_json:
            self._screen.say("Enter shows the next event, and q stops.", "dim")

    def tell_file(self, path: Path) -> None:
        if is_phh(path):
            self._tell_hands(path)
        else:
            self._tell_log(path)

    def _tell_hands(self, path: Path) -> None:
        from felt_cli.phh_files import judge_hands

        hands: list[dict[str, object]] = []
        result: dict[str, object] = {"finishing_stacks": None, "hands": hands}
        with self._reporting(str(path), result):
            first_fault, several = None, False
            for hand in judge_hands(path, self._only):
                hands.append(hand.as_json())
                several = hand.title is not None
                self._tell_hand(hand)
                if hand.playback and hand.playback.warning:
                    result["warning"] = hand.playback.warning
                    _complain(path, hand.about(hand.playback.warning))
                if hand.error:
                    first_fault = first_fault or hand.about(hand.error)
                    if several and not self._as_json:
                        _complain(path, hand.about(hand.error))
            stacks = [hand["finishing_stacks"] for hand in hands]
            result["finishing_stacks"] = stacks if several else stacks[0]
            if several and not self._as_json:
                self._tally(hands)
            elif first_fault:
                raise FeltError(first_fault)

    def _tally(self, hands: Sequence[dict[str, object]]) -> None:
        counts = Counter(hand["verdict"] for hand in hands)
        tally = f"Hands: {', '.join(f'{count:,} {verdict}' for verdict, count in counts.most_common())}."
        if not all(hand["ok"] for hand in hands):
            raise FeltError(tally)
        self._screen.say()
        self._screen.say(tally)

    def _tell_hand(self, hand: "Judged") -> None:
        from felt_cli.phh_files import stacks_in_words

        if (playback := hand.playback) is None:
            return
        self._rounds += 1
        if self._as_json:
            return
        say, names = self._screen.say, playback.names
        say()
        if hand.title is not None:
            say(f"Hand {shown(hand.title)}", "bold cyan")
        if playback.scale != 1:
            say(f"Amounts are told times {playback.scale}.", "dim")
        events = playback.events
        if self._seat is not None:
            owner = names[self._seat] if self._seat < len(names) else None
            events = [view(event, owner) for event in events]
        self._narrate(Commentary(self._screen, "holdem", names=names), events)
        if playback.remark:
            say(playback.remark, "yellow")
        if playback.rake:
            say(f"The room keeps a rake of {playback.rake}.")
        say(stacks_in_words(playback))
        if hand.title is not None and not hand.error:
            say(hand.about(f"{hand.verdict}."), "green")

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

    async def tell_table(self, room: "RoomRecord", table: str | None) -> None:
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
            result = {"file": source, "ok": problem is None, "rounds": self._rounds, "error": problem}
            print(json.dumps(result | (more or {})))
        elif problem:
            _complain(source, problem)
        else:
            self._screen.say()
            rounds = f"{self._rounds:,} round{'' if self._rounds == 1 else 's'}"
            self._screen.say(f"{source}: {rounds} checked, and every event follows from the rules.", "green")


def _complain(source: Path | str, problem: str) -> None:
    print(printable(f"{source}: {problem}"), file=sys.stderr)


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


async def _rounds_played(room: "RoomRecord") -> dict[str, int]:
    """The last finished round of each table that has one; the table that finished one latest comes first."""
    ends = [((await log.last_round())[0], name) for name, log in (await room.logs()).items()]
    ends.sort(key=lambda end: end[0].at, reverse=True)
    return {name: opened.round - 1 for opened, name in ends if opened.round > 1}
