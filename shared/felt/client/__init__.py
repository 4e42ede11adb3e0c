"""Play or watch from a program. Resends, gap repair and rejoining happen unasked.

`felt.client.blocking` offers the same without asyncio.
"""

from felt.audit.verdicts import Proof, Verdict
from felt.base.errors import FeltError, RefusedError
from felt.client.discovery import FoundRoom, NoRoomError, find_rooms
from felt.client.joining import join, watch
from felt.client.known_rooms import UntrustedRoomError
from felt.client.links import RoomLink, read_link
from felt.client.player import Player
from felt.client.standings_reader import standings, tournaments
from felt.engine.tournament.standings import Standings
from felt.protocol.standings import TournamentListing

__all__ = [
    "FeltError",
    "FoundRoom",
    "NoRoomError",
    "Player",
    "Proof",
    "RefusedError",
    "RoomLink",
    "Standings",
    "TournamentListing",
    "UntrustedRoomError",
    "Verdict",
    "find_rooms",
    "join",
    "read_link",
    "standings",
    "tournaments",
    "watch",
]
