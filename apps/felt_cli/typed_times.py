"""A span of time as a host types it. A time without a zone is this machine's."""

from datetime import date, datetime, time, timedelta

from pydantic import TypeAdapter

from felt.base.errors import BadInputError, shown

_DAY = timedelta(days=1)


def read_span(since: str | None, until: str | None, now: datetime) -> tuple[int | None, int | None]:
    """Its ends, in Unix milliseconds. `now` has no zone."""
    start = None if since is None else _moment("--since", since, now)
    end = None if until is None else _moment("--until", until, now, after=start)
    if start and end and end <= start:
        raise BadInputError(f"--until is {end:%Y-%m-%d %H:%M}, which is not after --since.")
    return _milliseconds(start), _milliseconds(end)


def _moment(flag: str, typed: str, now: datetime, after: datetime | None = None) -> datetime:
    try:
        match _parse(typed.strip().upper()):
            case datetime() as moment:
                pass
            case date() as day:  # a span has all of its last day
                moment = datetime.combine(day + _DAY if flag == "--until" else day, time())
            case timedelta() as ago:
                moment = now.astimezone() - ago
            case time() as clock if after:
                moment = _local(datetime.combine(after, clock))
                moment += _DAY * (moment <= after)
            case time() as clock:
                moment = _local(datetime.combine(now, clock))
                moment -= _DAY * (moment > now)
        return _local(moment)
    except (ValueError, OverflowError, OSError):
        raise BadInputError(
            f"{flag} {shown(typed)} is not a time; write 19:30, 2026-12-27, '2026-12-27 19:30', "
            "or how long ago, as 3h, 90m or 2d."
        ) from None


def _parse(text: str) -> datetime | date | time | timedelta:
    if text.endswith(("AM", "PM")):
        return datetime.strptime(text.replace(" ", ""), "%I:%M%p" if ":" in text else "%I%p").time()
    if text.endswith(("D", "H", "M", "S")):  # as ISO 8601 has a duration, less its P and T
        return TypeAdapter(timedelta).validate_python(("P" if text.endswith("D") else "PT") + text)
    if "-" not in text[:5]:
        return time.fromisoformat(text.zfill(5) if ":" in text else text)
    return datetime.fromisoformat(text) if ":" in text else date.fromisoformat(text)


def _local(moment: datetime) -> datetime:
    """Without a zone, so that a day later is the same time by the clock, even when the clocks change."""
    return datetime.fromtimestamp(moment.timestamp())


def _milliseconds(moment: datetime | None) -> int | None:
    return None if moment is None else round(moment.timestamp() * 1000)
