"""What a player or spectator may see."""

from felt.engine.interface.events import Event


def view(event: Event, viewer: str | None) -> Event:
    """The event as the player of that name sees it, or a spectator if None.

    Every path to a player or spectator goes through here. An event without secrets is returned itself.
    """
    return event._seen_by(viewer)
