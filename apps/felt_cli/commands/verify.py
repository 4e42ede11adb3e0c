import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from felt.audit.log_check import LogCheck
from felt.audit.replay import ReplayError
from felt.audit.verdicts import Proof, Verdict, summary
from felt.base.errors import UNREADABLE, BadInputError, FeltError, first_fault, printable
from felt.base.records import encode
from felt.engine.interface.events import Event
from felt.engine.registry import event_reader
from felt_cli import options
from felt_cli.log_excerpts import FIELD, shoe_events, span_of
from felt_cli.log_files import is_phh, read_log_file

if TYPE_CHECKING:  # a file needs no broker
    from felt_cli.room_record import RoomRecord
_MAX_LINES = 10  # of each kind, for one log
_NO_PROOFS = "A PHH file holds no proofs; export the hand without --format phh."
_PENDING = "The shoe retires at its cut or when the table empties, bots too; check a newer log then."


def verify(
    files: Annotated[
        list[Path] | None, Argument(help="Exported logs, whole or one player's view; - is standard input.")
    ] = None,
    table: options.Table = None,
    round_number: options.Round = None,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """With no file or table, it checks every table of the room."""
    if files and table:
        raise BadInputError("Give files or --table, not both.")
    if round_number is not None and not (files or table):
        raise BadInputError("--round needs a file or --table.")
    verifier = Verifier(round_number, as_json=as_json)
    if files:
        for path in files:
            verifier.check_file(path)
    else:
        from felt_cli.room_record import read_room, room_settings

        settings = room_settings(config, data, redis, archive=archive)
        read_room(settings, lambda room: verifier.check_tables(room, table))
    raise Exit(1 if verifier.failed else 0)


class Verifier:
    def __init__(self, round_number: int | None, *, as_json: bool) -> None:
        self.failed = False
        self._only, self._as_json = round_number, as_json

    def check_file(self, path: Path) -> None:
        if is_phh(path):
            self._check_hands(path)
        else:
            self._check_log(path)

    def _check_hands(self, path: Path) -> None:
        """Each hand is held to the rules, but the file never passes, since nothing proves its cards."""
        from felt_cli.phh_files import judge_hands

        self.failed = True
        hands, problem = [], _NO_PROOFS
        try:
            for hand in judge_hands(path, self._only):
                hands.append(hand.as_json())
                if not self._as_json:
                    verdict = f"FAILED. {hand.error}" if hand.error else f"{hand.verdict}, but unproven."
                    print(printable(f"{path}: {hand.about(verdict)}"), flush=True)
        except FeltError as error:
            problem = str(error)
        if self._as_json:
            counts = Counter(Proof.UNPROVEN if hand["ok"] else Proof.FAILED for hand in hands)
            result = {"file": str(path), "ok": False, "rounds": len(hands), "error": problem}
            print(json.dumps(result | {p.value: counts[p] for p in Proof} | {"notes": [], "hands": hands}))
        else:
            print(printable(f"{path}: {problem}"), file=sys.stderr)

    def _check_log(self, path: Path) -> None:
        with self._reporting(str(path)) as checks:
            check, opening = None, dict[str, object]()
            for line, event, is_end in read_log_file(path, opening.update):
                if check is None:
                    checks.append(check := LogCheck(_brought(opening, line)))
                opening.clear()
                check.add(event)
                if is_end:  # exports may be joined into one file
                    check.finish(is_head=True)
                    check = None
            if check:
                check.finish(is_head=False)
            if not checks:
                raise FeltError("It holds no events.")

    async def check_tables(self, room: "RoomRecord", table: str | None) -> None:
        for log in [await room.log(table)] if table else (await room.logs()).values():
            with self._reporting(log.table) as checks, room.progress("Verifying", log.head):
                async for event in log.events(*await span_of(log, self._only)):
                    if not checks:
                        checks.append(LogCheck(await shoe_events(log, event) if self._only else ()))
                    checks[0].add(event)
                for check in checks:
                    check.finish(is_head=True)

    @contextmanager
    def _reporting(self, source: str) -> Iterator[list[LogCheck]]:
        checks, problems = list[LogCheck](), []
        try:
            yield checks
        except FeltError as error:
            problems.append(f"The log is wrong: {error}." if isinstance(error, ReplayError) else str(error))
        verdicts = [v for check in checks for v in check.verdicts.values() if self._only in (None, v.round)]
        if self._only and not verdicts and not problems:
            problems.append(f"It holds no finished round {self._only}.")
        problems[:0] = summary(v for v in verdicts if v.proof is Proof.FAILED)
        self.failed |= bool(problems)
        counts = Counter(verdict.proof for verdict in verdicts)
        if self._as_json:
            result = {"file": source, "ok": not problems, "rounds": len(verdicts)}
            error_and_counts = {"error": next(iter(problems), None)} | {p.value: counts[p] for p in Proof}
            print(json.dumps(result | error_and_counts | {"notes": _remarks(verdicts)}))
            return
        if verdicts or not problems:
            print(printable(f"{source}: {_tally(counts)}"))
        for line in _some(_remarks(verdicts)):
            print(printable(f"  {line}"))
        sys.stdout.flush()
        for line in _some(problems):
            print(printable(f"{source}: {line}"), file=sys.stderr)


def _brought(opening: dict[str, object], line: int) -> list[Event]:
    """The events of its shoe that a round brought with it when it was exported."""
    if not isinstance(listed := opening.get(FIELD, []), list):
        raise BadInputError(f"Line {line}: {FIELD} is not a list of events.")
    try:
        return [event_reader(str(opening["game"]))(encode(fields)) for fields in listed]
    except UNREADABLE as error:
        raise BadInputError(
            f"Line {line}: {FIELD} holds something that is no event ({first_fault(error)})."
        ) from None


def _tally(counts: Counter[Proof]) -> str:
    if not (total := counts.total()):
        return "no round has been played."
    words = {Proof.PENDING: "pending until the shoe retires", Proof.FAILED: "FAILED"}
    parts = ", ".join(f"{counts[proof]:,} {words.get(proof, proof)}" for proof in Proof if counts[proof])
    return f"{total:,} round{'' if total == 1 else 's'}: {parts}."


def _remarks(verdicts: list[Verdict]) -> list[str]:
    """Each note, and each reason for a lack of proof, once, with the rounds that it is about."""
    rounds: dict[str, list[int]] = {}
    for verdict in verdicts:
        lack = [f"Not proven. {verdict.reason}"] if verdict.proof is Proof.UNPROVEN else []
        lack += [_PENDING] if verdict.proof is Proof.PENDING else []
        for remark in (*lack, *verdict.notes):
            rounds.setdefault(remark, []).append(verdict.round)
    return [f"{_named(numbers)}: {remark}" for remark, numbers in rounds.items()]


def _named(rounds: list[int]) -> str:
    more = f" and {len(rounds) - 5:,} more" if len(rounds) > 5 else ""
    return f"Round{'s' if len(rounds) > 1 else ''} {', '.join(map(str, rounds[:5]))}{more}"


def _some(lines: list[str]) -> list[str]:
    more = len(lines) - _MAX_LINES
    return [*lines[:_MAX_LINES], f"And {more:,} more."] if more > 0 else lines
