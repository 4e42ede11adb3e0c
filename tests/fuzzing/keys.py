"""A file that holds a secret, or a Redis URL: it is read, or refused without giving that away."""

import json
import os
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from felt.base.errors import FeltError
from felt.client.keyring import Keyring
from felt.client.known_rooms import RoomId
from felt.client.room_keys import SHARED, RoomKeys
from felt.storage.redis.location import locate
from felt_edge.certificate import fingerprint, make_pem
from felt_house.folder import DataFolder

SECRET = "hush4hush"
WORDS = ["name", "secret", "rooms", "address", "key", "format", "broker", "port", "password", "embedded"]
WORDS += ["redis", "rediss", "valkey", "unix", "redis+sentinel", "db", "wait_replicas", "[::1]", "%2F", "@"]
_ROOM = RoomId.of(("127.0.0.1", 2121), None)
_FILE_OPTIONS = ("password_file", "ssl_")  # these would read whatever file the fuzzer named


def _keys_of_ann(suffix):
    def read(folder, data):
        keyring = Keyring(folder)
        keyring.path("ann", suffix).write_bytes(data)
        RoomKeys(keyring, "ann").way_back(_ROOM)
        RoomKeys(keyring, "ann").keep(_ROOM, "taken")
        assert RoomKeys(keyring, "ann", use=SHARED).to_try(_ROOM)[0] == "taken"

    return read


def _file(name, read):
    def write_and_read(folder, data):
        (folder / name).write_bytes(data)
        read(folder)

    return write_and_read


def _url(folder, data):
    url = data.decode(errors="surrogateescape")
    if not any(option in url or "%" in url.partition("?")[2] for option in _FILE_OPTIONS):
        location = locate(url)
        assert location.place.isprintable() and all(0 <= port < 65536 for _, port in location.addresses)


_READERS = {
    "rooms": _keys_of_ann(".rooms"),
    "key": _keys_of_ann(".key"),
    "name": _file("name", lambda folder: Keyring(folder).usual_name()),
    "note": _file("room.json", lambda folder: DataFolder(folder).read_note().url),
    "code": _file("code", lambda folder: DataFolder(folder).settle_code(None)),
    "pem": _file("certificate.pem", lambda folder: fingerprint(folder / "certificate.pem")),
    "url": _url,
}


@cache
def seeds():
    """The first word says what the rest is."""
    rooms = {"plain 127.0.0.1:9": {"address": "127.0.0.1:9", "key": SECRET}}
    lines = [
        "rooms " + json.dumps({"name": "ann", "secret": SECRET, "rooms": rooms}, indent=2),
        "note " + json.dumps({"format": 1, "broker": "redis", "port": 6400, "password": SECRET}),
        *(f"key {SECRET}\nann\nearlier\n", "name ann\n", f"code {SECRET}\n", f"pem {make_pem()}"),
        f"url redis://dealer:{SECRET}@127.0.0.1:6379,[::1]:7000/1?wait_replicas=1",
        f"url redis+sentinel://{SECRET}@a,b:26380/felt/2?sentinel_username=me&sentinel_password=other",
        f"url unix://:{SECRET}@/run/redis.sock?db=3",
    ]
    return [line.encode() for line in lines]


def check(data):
    kind, _, rest = data.partition(b" ")
    with TemporaryDirectory() as folder, patch.dict(os.environ, FELT_KEYS=folder):
        try:
            _READERS.get(kind.decode(errors="replace"), _url)(Path(folder), rest)
        except FeltError as error:
            assert str(error).isprintable() and len(str(error)) < 1000, ascii(error)
            assert SECRET not in str(error) or rest.count(SECRET.encode()) > 1 or not _is_in_place(rest), (
                error
            )


def _is_in_place(text):
    """Whether the secret stands where a seed has it, and has not been moved to where a name belongs."""
    return any(form % SECRET.encode() in text for form in (b":%s@", b'"secret": "%s"', b'"password": "%s"'))
