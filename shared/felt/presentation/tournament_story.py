"""The sentences for what happens only in a tournament."""

from felt.engine.events import Departure, Joined, Left
from felt.engine.interface.sentences import named
from felt.engine.tournament.events import CalledOff, Held, Hold, LevelSet, Paid, Payment
from felt.presentation.standings import DIVISIONS, countdown, ordinal, table_number

_HOLDS = {
    Hold.BREAK: "There is a break, once any hand in play is over.",
    Hold.HAND_FOR_HAND: "Hand for hand: this table waits for the others to finish theirs.",
    Hold.SHORT: "This table waits for players from another.",
}
_RELEASES = {Hold.GATHERING: "Shuffle up and deal: play begins.", Hold.BREAK: "The break is over."}


def arrival(event: Joined, who: str) -> str:
    if event.moved_from:
        origin = f"table {table_number(event.moved_from)}"
        return f"{who} comes from {origin} to seat {event.seat}, with {event.chips:,} chips."
    return f"{who} enters for {event.entry:,}, and takes seat {event.seat} with a stack of {event.chips:,}."


def departure(event: Left, remover: str | None) -> list[str]:
    """Of one whose tournament is over, their place and their prize have said all."""
    who = named(event.name)
    if event.moved_to:
        return [f"{who} is moved to table {table_number(event.moved_to)}, with {event.chips:,} chips."]
    if event.reason is Departure.KICKED:
        return [f"{who} is removed from the tournament by {named(remover) if remover else 'the host'}."]
    if event.called_off or event.reason is Departure.FINISHED or not event.chips:
        return []
    return [f"{who} withdraws from the tournament."]


def hold(event: Held) -> list[str]:
    if event.why is Hold.BREAK and event.seconds:
        return [f"There is a break of {countdown(event.seconds)}, once any hand in play is over."]
    return [_HOLDS[event.why]] if event.why in _HOLDS else []


def release(ended: Hold | None) -> list[str]:
    return [_RELEASES[ended]] if ended in _RELEASES else []


def level(event: LevelSet) -> str:
    blinds = f"{event.small_blind:,}/{event.big_blind:,}"
    ante = f", with an ante of {event.ante:,}" if event.ante else ""
    return f"Level {event.level}: from the next hand the blinds are {blinds}{ante}."


def calling_off(event: CalledOff, who: str) -> str:
    """`who` is empty at a table that does not know whose doing it is."""
    deed = f"{who} calls the tournament off" if who else "The tournament is called off"
    return f"{deed}: once the hands in play are over, {DIVISIONS[event.division]}."


def payment(event: Paid) -> str:
    who, amount = named(event.name), f"{event.amount:,} chips"
    match event.why:
        case Payment.PRIZE:
            place = f" for {ordinal(event.place)} place" if event.place else ""
            return f"{who} wins a prize of {amount}{place}."
        case Payment.REFUND:
            return f"{who} is refunded {amount}."
        case Payment.SHARE:
            return f"{who} gets {amount} as a share of the pool."
