"""As much of DTLS as can be read without OpenSSL: the headers of its records (RFC 6347, 4.1 and 4.2.2)."""

import hashlib
from collections.abc import Iterator

CHANGE_CIPHER_SPEC, ALERT, HANDSHAKE, APPLICATION_DATA = 20, 21, 22, 23
FIRST_BYTES = frozenset(bytes([kind]) for kind in (CHANGE_CIPHER_SPEC, ALERT, HANDSHAKE, APPLICATION_DATA))

_HEADER_BYTES = 13
_TAG_BYTES = 16


def records_in(data: bytes) -> Iterator[bytes]:
    """The whole ones."""
    start = 0
    while (body := start + _HEADER_BYTES) <= len(data):
        end = body + (data[body - 2] << 8 | data[body - 1])
        if end > len(data):
            return
        yield data[start:end]
        start = end


def is_sealed(record: bytes) -> bool:
    """Whether it claims to be under the handshake's keys. Anyone can forge one that is not."""
    return record[1:5] == b"\xfe\xfd\0\1" and len(record) > _HEADER_BYTES + _TAG_BYTES


def hello_random(data: bytes) -> bytes | None:
    """The number that names a client's handshake, if the datagram starts with the start of a ClientHello."""
    is_hello = data[0] == HANDSHAKE and data[3:5] == b"\0\0" and data[13:14] == b"\1"
    return data[27:59] if is_hello and data[19:22] == b"\0\0\0" and len(data) >= 59 else None


def fingerprint_of(certificate_der: bytes) -> str:
    return f"SHA256:{hashlib.sha256(certificate_der).hexdigest()}"
