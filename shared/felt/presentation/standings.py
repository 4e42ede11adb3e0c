"""A tournament's standings in words and rows, for every front end.

`elapsed` is the seconds since the standings were fetched, by which their clock is run on.
"""

from dataclasses import dataclass
from itertools import groupby
from math import ceil

from felt.engine.tournament.events import Blinds, Division
from felt.engine.tournament.standings import Stage, Standings

DIVISIONS = {
    Division.CHIPS: "the pool is divided by the stacks",
    Division.EQUAL: "those still in share the pool equally",
    Division.REFUND: "every entry is refunded",
}


@dataclass(frozen=True)
class Row:
    """One player. One who is still in has `chips` and a `table`, and their `place` is their stack's rank."""

    place: int
    name: str
    chips: int | None = None
    table: int | None = None  # its number, since the name of a private one is a secret
    away: bool = False
    prize: int = 0


def ordinal(number: int) -> str:
    is_teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def countdown(seconds: float) -> str:
    minutes, rest = divmod(max(0, ceil(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def blinds_words(blinds: Blinds) -> str:
    return f"{blinds.small_blind:,}/{blinds.big_blind:,}{f' ante {blinds.ante:,}' if blinds.ante else ''}"


def table_number(table: str) -> int:
    return int(table.partition(".")[2] or 1)


def title(standings: Standings) -> str:
    return f"Private {standings.rules}" if standings.private else standings.name


def state_words(standings: Standings) -> str:
    if standings.called_off:
        return "called off"
    return "on a break" if standings.state is Stage.BREAK else standings.state.value


def winners(standings: Standings) -> str:
    """Nobody wins one that is called off."""
    first = (place.name for place in standings.places if place.place == 1)
    return "" if standings.called_off else " and ".join(first)


def seconds_left(standings: Standings, elapsed: float = 0) -> float | None:
    """Of the level or the break."""
    if standings.seconds_left is None:
        return None
    is_ticking = standings.state in (Stage.RUNNING, Stage.BREAK)
    return max(0, standings.seconds_left - (elapsed if is_ticking else 0))


def rows(standings: Standings) -> list[Row]:
    """Those who are still in, largest stack first, and then those who have a place."""
    ranks: dict[int, int] = {}
    for rank, stack in enumerate(standings.stacks, 1):
        ranks.setdefault(stack.chips, rank)
    return [
        *(Row(ranks[s.chips], s.name, s.chips, table_number(s.table), s.away) for s in standings.stacks),
        *(Row(place.place, place.name, prize=place.prize) for place in standings.places),
    ]


def headline(standings: Standings, me: str | None = None, elapsed: float = 0) -> list[str]:
    """The phrases of one line. The last matter least."""
    pool = f"pool {standings.pool:,}"
    if standings.state is Stage.FINISHED:
        won = f"Won by {names}" if (names := winners(standings)) else "Finished"
        return ["Called off" if standings.called_off else won, _counted(standings.entrants, "player"), pool]
    if not standings.began and standings.starts_with:
        return [f"{standings.entrants} of {standings.starts_with} have entered", pool]
    rank = next((row.place for row in rows(standings) if row.name == me and row.table), None)
    phrases = [
        "Paused" if standings.state is Stage.PAUSED else "",
        *_level_and_clock(standings, elapsed),
        f"{standings.players_left} of {standings.entrants} left",
        f"you are {ordinal(rank)}" if rank else "",
        "hand for hand" if standings.hand_for_hand else "",
        f"{len(standings.prizes)} paid" if standings.prizes else "",
        pool,
    ]
    return [phrase for phrase in phrases if phrase]


def facts(standings: Standings, elapsed: float = 0) -> list[tuple[str, str]]:
    """All but the rows, each with its label."""
    is_on, blinds, following = standings.state is not Stage.FINISHED, standings.blinds, standings.next_blinds
    is_break, wait = standings.state is Stage.BREAK, _wait(standings, elapsed)
    when = f", after a break that begins in {wait}" if standings.break_next else f", in {wait}"
    again = standings.entries - standings.entrants
    entries = f"{standings.entries} of {standings.entry:,} chips"
    found = {
        "State": _state_in_full(standings, wait),
        "Level": f"{standings.level}, with blinds of {blinds_words(blinds)}" if is_on and blinds else "",
        "Next": blinds_words(following) + (when if wait and not is_break else "")
        if is_on and following
        else "",
        "Players": _field(standings),
        "Entries": entries + (f", {again} of them again" if again > 0 else ""),
        "Pool": f"{standings.pool:,}",
        "Prizes": "" if standings.called_off else prize_list(standings),
    }
    return [(label, words) for label, words in found.items() if words]


def prize_list(standings: Standings) -> str:
    """Such as `1st 700, 2nd 400, 3rd to 5th 100`."""
    phrases = []
    for prize, equal in groupby(enumerate(standings.prizes, 1), key=lambda numbered: numbered[1]):
        first, *others = (ordinal(place) for place, _ in equal)
        phrases.append(f"{first}{f' to {others[-1]}' if others else ''} {prize:,}")
    return ", ".join(phrases)


def finish_words(place: int, prize: int = 0, entrants: int = 0, *, provisional: bool = False) -> str:
    """To the player whose place it is."""
    of = f" of {entrants}" if entrants else ""
    if provisional:
        return f"You are out, {ordinal(place)}{of} for now: entry is still open."
    if place == 1:
        return f"You win the tournament{f', and {prize:,} chips' if prize else ''}!"
    return f"You finish {ordinal(place)}{of}{f', and win {prize:,} chips' if prize else ''}."


def _level_and_clock(standings: Standings, elapsed: float) -> list[str]:
    wait, level = _wait(standings, elapsed), f"Level {standings.level}" if standings.level else ""
    blinds = blinds_words(standings.blinds) if standings.blinds else ""
    if standings.state is Stage.BREAK:
        return [f"Break, {wait} left" if wait else "Break"]
    coming = "break" if standings.break_next else "next"
    return [": ".join(filter(None, (level, blinds))), f"{coming} in {wait}" if wait else ""]


def _wait(standings: Standings, elapsed: float) -> str:
    if (seconds := seconds_left(standings, elapsed)) is not None:
        return countdown(seconds)
    return "" if standings.hands_left is None else _counted(standings.hands_left, "hand")


def _state_in_full(standings: Standings, wait: str) -> str:
    words = state_words(standings)
    if standings.called_off:
        return f"{words}: {DIVISIONS[standings.called_off]}"
    if standings.state is Stage.GATHERING and standings.starts_with:
        return f"{words}; it starts with {standings.starts_with} players"
    if standings.state is Stage.BREAK and wait:
        words += f", for {wait} more"
    if standings.hand_for_hand:
        words += ", hand for hand"
    return f"{words}; entry is still open" if standings.entry_open else words


def _field(standings: Standings) -> str:
    if not standings.began or standings.state is Stage.FINISHED:
        return str(standings.entrants)
    tables = _counted(len(standings.tables), "table")
    return f"{standings.players_left} left of {standings.entrants}, at {tables}"


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
