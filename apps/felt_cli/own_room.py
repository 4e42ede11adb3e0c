"""Telling this user's clients which room is the user's own."""

from contextlib import suppress
from pathlib import Path

from felt.base.errors import FeltError
from felt.client.keyring import default_folder
from felt.client.known_rooms import note_own
from felt_cli.settings import Settings
from felt_edge.certificate import fingerprint


def note_own_room(settings: Settings) -> None:
    """So that the accounts which release one opened there, the house bots' too, open without --use-key."""
    places = [Path(settings.access.certificate or "")]
    if settings.redis and not settings.data:
        places.append(default_folder() / "certificate.pem")
    for certificate in places:
        with suppress(FeltError, OSError):  # whoever needs these files says what is wrong with them
            note_own(fingerprint(certificate))
