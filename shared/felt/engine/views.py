"""What a player or spectator may see. Every path to one of them goes through here."""

from felt.engine.interface.events import Event
from felt.engine.interface.markings import marked_fields


def view(event: Event, viewer: str | None) -> Event:
    """The event as the player of that name sees it, or a spectator if None.

    An event without secrets is returned itself.
    """
    return event._seen_by(viewer)


def may_hold_secrets(kind: type[Event]) -> bool:
    """If not, each event of this kind is its own view for everyone."""
    return kind._seen_by is not Event._seen_by or bool(marked_fields(kind))
