"""What every front end tells a person about their own place."""

from felt.engine.events import Left

OTHER_DEVICE = "Continue on another device"
LINK_WARNING = "Whoever has this link has your chips, so keep it to yourself."

_PARTINGS = {
    "kicked": "The host has removed you from the table.",
    "idle": "Your seat was freed because you had not played for a while.",
}


def parting(own: Left) -> str | None:
    """Why the seat is gone, unless its player knows."""
    why = "The tournament is called off." if own.called_off else _PARTINGS.get(own.reason)
    return why and f"{why} Your {own.chips:,} chips are back in the bank."
