"""What every front end tells a person about their own place."""

from felt.engine.events import Left
from felt.protocol.replies import Welcome
from felt.protocol.seat_view import SeatView

_PARTINGS = {
    "kicked": "The host has removed you from the table.",
    "idle": "Your seat was freed because you had not played for a while.",
}


def parting(own: Left) -> str | None:
    """Why the seat is gone, unless its player knows."""
    why = "The tournament is called off." if own.called_off else _PARTINGS.get(own.reason)
    return why and f"{why} Your {own.chips:,} chips are back in the bank."


def farewell(view: SeatView, welcome: Welcome, *, has_left: bool, in_a_round: bool) -> str:
    """What has become of the chips of one who is going."""
    own = (event for event in view.events if isinstance(event, Left) and event.sitting == welcome.sitting)
    if why := next(map(parting, own), None):
        return why
    if not (has_left or view.leaving):
        return "You could not give up your seat from here. Your chips are safe: play again to get them back."
    if in_a_round and welcome.rule_set.tournament_pause():
        return (
            "You have left. While others play on, your stack is blinded away; play again in time to take "
            "it back. If all leave, it goes back to the bank."
        )
    if in_a_round:
        return (
            "You have left. You make no more moves, and your chips go back to the bank when the round ends."
        )
    return f"You have left, and your {view.chips:,} chips are back in the bank."
