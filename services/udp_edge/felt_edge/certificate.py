"""The room's certificate: one PEM file, which holds its key too. Clients know it by its fingerprint alone."""

import re
import ssl
from base64 import b64decode
from datetime import UTC, datetime
from pathlib import Path

from felt.base.errors import BadInputError
from felt.base.files import open_text, write_private
from felt.protocol.dtls_headers import fingerprint_of

_MAX_CHARACTERS = 1 << 16
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----")


def make_pem() -> str:
    """P-256, so that the room's handshake fits one datagram. It never expires (RFC 5280, 4.1.2.5)."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Felt")])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2000, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC),
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return (certificate.public_bytes(pem) + secret).decode()


def open_pem(path: Path) -> str:
    """The file's certificate and key, made now if there is no file. A bad file is never replaced."""
    if not path.exists():
        from filelock import FileLock

        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{path}.lock", mode=0o600):  # two edges that start together must get the same one
                if not path.exists():
                    write_private(path, make_pem())
        except OSError as error:
            raise BadInputError(
                f"The certificate cannot be made in {path} ({error.strerror}); set FELT_CERTIFICATE."
            ) from None
    return _read(path)


def fingerprint(path: Path) -> str:
    return fingerprint_in(_read(path))


def fingerprint_in(pem: str) -> str:
    return fingerprint_of(b64decode(_CERTIFICATE.findall(pem)[0]))


def _read(path: Path) -> str:
    try:
        with open_text(path) as file:
            pem = file.read(_MAX_CHARACTERS)
        # The standard library's check, because that is loaded already.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
        fingerprint_in(pem)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from None
    except (OSError, ValueError, IndexError):
        raise BadInputError(
            f"{path} should hold a certificate and its key, in PEM with no password. Restore it; or "
            "delete it to get a new one, which players will have to accept with 'felt forget'."
        ) from None
    return pem
