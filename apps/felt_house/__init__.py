"""A whole room inside another program or a test: `async with Room() as room`."""

from felt_house.room import Room

__all__ = ["Room"]
