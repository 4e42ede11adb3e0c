"""Private: a table as a front end draws it, from one viewer's events, so that a front end needs no rules."""

from felt.scene.painter import Painter
from felt.scene.picture import Hand, Place, Scene

__all__ = ["Hand", "Painter", "Place", "Scene"]
