"""A whole room inside another program or a test: `async with Room() as room`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from felt_house.room import Room

__all__ = ["Room"]


def __getattr__(name: str) -> object:
    """Each of a room's children imports this package, and starts sooner without the parent's code."""
    if name != "Room":
        raise AttributeError(f"module 'felt_house' has no attribute {name!r}")
    from felt_house.room import Room

    return Room
