import json
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from felt.audit.replay import Replay, ReplayError
from felt.base.errors import BadInputError, FeltError, printable, shown
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt_cli import options
from felt_cli.log_excerpts import place_of, span_of
from felt_cli.log_files import is_phh, read_log_file
from felt_cli.viewpoints import SeatView, Viewpoint, viewpoint_of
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
    name: options.Viewer = None,
    seat: options.Seat = None,
    public: options.Public = False,
    step: Annotated[bool, Option("--step", help="Wait for Enter after each event.")] = False,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """With no file or table, it tells the room's latest round, or the latest that --name played."""
    if files and table:
        raise BadInputError("Give files or --table, not both.")
    replayer = Replayer(
        round_number, partial(viewpoint_of, name, seat, public=public), step=step, as_json=as_json
    )
    if files:
        for path in files:
            replayer.tell_file(path)
    else:
        from felt_cli.room_record import read_room, room_settings

        settings = room_settings(config, data, redis, archive=archive)
        read_room(settings, lambda room: replayer.tell_table(room, table, name))
    raise Exit(1 if replayer.failed else 0)


class Replayer:
    def __init__(
        self, round_number: int | None, new_viewpoint: Callable[[], Viewpoint], *, step: bool, as_json: bool
    ) -> None:
        self.failed = False
        self._only, self._step, self._as_json = round_number, step, as_json
        self._new_viewpoint, self._viewpoint = new_viewpoint, new_viewpoint()
        self._refused: defaultdict[int, list[str]] = defaultdict(list)  # by the `seq` that they came after
        self._screen = Screen()
        self._rounds = self._told = self._skipped = 0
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
            if isinstance(self._viewpoint, SeatView):
                for hand in judge_hands(path, self._only):
                    self._viewpoint.note_players(enumerate(hand.playback.names if hand.playback else ()))
                self._viewpoint.end_survey()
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
            if not first_fault:
                self._viewpoint.check_seen("these hands")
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
        if not (events := self._viewpoint.seen_in_hand(playback.events, playback.names)):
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
        self._narrate(Commentary(self._screen, playback.game, names=names), events)
        if playback.remark:
            say(playback.remark, "yellow")
        if playback.rake:
            say(f"The room keeps a rake of {playback.rake}.")
        say(stacks_in_words(playback))
        if hand.title is not None and not hand.error:
            say(hand.about(f"{hand.verdict}."), "green")

    def _narrate(self, commentary: Commentary, events: Iterable[Event]) -> None:
        for event in events:
            said = commentary.tell(event)
            for line in self._refused.pop(event.seq, ()):
                self._screen.say(line, "yellow")
            if said and self._step:
                self._step = _wait_for_enter()

    def _tell_log(self, path: Path) -> None:
        with self._reporting(str(path)):
            replay, unchecked = Replay(), list[tuple[int, Event, bool]]()
            try:
                for read in self._surveyed(path):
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
            self._viewpoint.check_seen(f"round {self._only}" if self._only else "this log")

    def _surveyed(self, path: Path) -> Iterable[tuple[int, Event, bool]]:
        if not self._viewpoint.needs_survey:
            return read_log_file(path)
        kept = None if path.is_file() else list(read_log_file(path))  # a pipe can be read only once
        events = (event for _, event, _ in (read_log_file(path) if kept is None else kept))
        self._viewpoint.survey(event for event in events if self._only in (None, event.round))
        self._viewpoint.end_survey()
        return read_log_file(path) if kept is None else kept

    async def tell_table(self, room: "RoomRecord", table: str | None, name: str | None) -> None:
        from felt_cli.latest_rounds import latest_round_of, rounds_played
        from felt_cli.refusals import read_refusals, refusal_words

        if name is not None and not table:
            table, latest = await latest_round_of(room, name)
            self._only = self._only or latest
            if not self._as_json:
                self._screen.say(f"At {table}:", "bold")
        played = {} if table else await rounds_played(room)
        if not table:
            table = next((each for each, rounds in played.items() if rounds >= (self._only or 1)), None)
            if table is None:
                raise FeltError(
                    f"No table has finished {f'round {self._only}' if self._only else 'a round'} yet."
                )
            self._only = self._only or played[table]
        log = await room.log(table)
        if played and not self._as_json:
            self._screen.say(f"At {table}:", "bold")
        with self._reporting(table), room.progress("Replaying", log.head, printing=not self._as_json):
            replay, span = Replay(), await span_of(log, self._only)
            await self._viewpoint.survey_log(log, *span)
            for refused in await read_refusals(room.store, table):
                if self._viewpoint.may_know(refused.name, refused.seat):
                    self._refused[refused.after].append(refusal_words(refused))
            try:
                async for page in log.pages(*span):
                    for event in page:
                        if done := replay.add(event):
                            self._tell(done, replay)
                self._tell(replay.finish(is_head=True), replay)
            except ReplayError as error:
                raise FeltError(f"The log is wrong: {error}.") from None
            self._viewpoint.check_seen(place_of(log, self._only))
        if played and not self._as_json:
            others = ", ".join(f"{name} has {rounds:,}" for name, rounds in list(played.items())[:10])
            self._screen.say(f"For any other round, add --table NAME --round N; {others}.", "dim")

    def _tell(self, events: Sequence[Event], replay: Replay) -> None:
        if not events or self._only not in (None, events[0].round):
            return
        self._told += 1
        if not (seen := self._viewpoint.seen(events)):
            return
        self._rounds += replay.was_played
        self._skipped += replay.was_skipped
        assert isinstance(events[0], RoundOpened)
        if not self._as_json:
            self._narrate(Commentary(self._screen, events[0].game), seen)

    @contextmanager
    def _reporting(self, source: str, more: dict[str, object] | None = None) -> Iterator[None]:
        self._rounds, self._told, self._skipped, problem = 0, 0, 0, None
        self._viewpoint = self._new_viewpoint()
        try:
            yield
        except FeltError as error:
            self.failed, problem = True, str(error)
        if self._as_json:
            result = {"file": source, "ok": problem is None, "rounds": self._rounds, "error": problem}
            print(json.dumps(result | ({"unchecked": self._skipped} if self._skipped else {}) | (more or {})))
        elif problem:
            _complain(source, problem)
        else:
            self._screen.say()
            self._screen.say(f"{source}: {self._verdict()}", "yellow" if self._skipped else "green")

    def _verdict(self) -> str:
        checked = f"{_rounds(self._rounds)} checked, and every event follows from the rules."
        if not self._skipped:
            return checked
        skipped = f"{_rounds(self._skipped)} told but not checked, for want of cards that stay hidden here."
        return f"{skipped} The other {checked}" if self._rounds else skipped


def _rounds(count: int) -> str:
    return f"{count:,} round{'' if count == 1 else 's'}"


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
