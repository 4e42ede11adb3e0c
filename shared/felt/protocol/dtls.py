"""One end of a DTLS connection, with no socket: datagrams go in, and datagrams and messages come out.

Loading OpenSSL takes a tenth of a second, so this module is imported only where a handshake begins.
"""

from contextlib import suppress

from cryptography.hazmat.primitives.serialization import Encoding
from OpenSSL import SSL

from felt.base.limits import MAX_DATAGRAM_BYTES
from felt.protocol.dtls_headers import APPLICATION_DATA, fingerprint_of, is_sealed, records_in
from felt.protocol.replies import fill

_VERSION = 0xFEFD  # DTLS 1.2
# With these, a forged record is dropped. With a CBC cipher it would end the connection.
_CIPHERS = b"ECDHE+AESGCM:ECDHE+CHACHA20"
_MAX_RECORD_BYTES = 1 << 14

BrokenError = SSL.Error  # the other end has closed the connection, or the handshake has failed


def new_context() -> SSL.Context:
    context = SSL.Context(SSL.DTLS_METHOD)
    context.set_min_proto_version(_VERSION)
    context.set_max_proto_version(_VERSION)
    context.set_cipher_list(_CIPHERS)
    context.set_options(SSL.OP_NO_QUERY_MTU | SSL.OP_NO_RENEGOTIATION | SSL.OP_NO_TICKET)
    context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
    return context


class Channel:
    def __init__(self, context: SSL.Context) -> None:
        self.is_open = False
        # The handshake's latest datagrams. OpenSSL would wait a second to resend them, and then two.
        self.flight: list[bytes] = []
        self._ssl = SSL.Connection(context)
        self._ssl.set_ciphertext_mtu(MAX_DATAGRAM_BYTES)

    @property
    def fingerprint(self) -> str:
        """Of the other end's certificate."""
        certificate = self._ssl.get_peer_certificate(as_cryptography=True)
        assert certificate is not None, "every cipher on offer needs one"
        return fingerprint_of(certificate.public_bytes(Encoding.DER))

    def connect(self) -> list[bytes]:
        self._ssl.set_connect_state()
        return self.shake()

    def listen(self, hello: bytes, sender: object) -> bytes | None:
        """None for a hello with a good cookie: go on with `shake`. Otherwise the answer, which may be empty.

        Until then nothing is kept, so one channel can listen to everyone. The cookie callbacks get `sender`.
        """
        self._ssl.set_app_data(sender)
        self._ssl.bio_write(hello)
        try:
            self._ssl.DTLSv1_listen()
        except SSL.Error:
            return self._output()
        self._ssl.set_ciphertext_mtu(MAX_DATAGRAM_BYTES)
        return None

    def shake(self, data: bytes = b"") -> list[bytes]:
        """Take the handshake as far as a datagram allows. Returns what to send."""
        if data:
            self._ssl.bio_write(data)
        with suppress(SSL.WantReadError):
            self._ssl.do_handshake()
            self.is_open = True
        return self._take_flight()

    def unseal(self, data: bytes) -> list[bytes]:
        """The messages in a datagram. A forged or repeated record holds none."""
        messages = []
        for record in records_in(data):
            if not is_sealed(record):
                continue
            self._ssl.bio_write(record)
            try:  # noqa: SIM105 (every move comes this way, and `suppress` is slower)
                messages.append(self._ssl.recv(_MAX_RECORD_BYTES))
            except SSL.WantReadError:
                pass
            if record[0] != APPLICATION_DATA:  # the handshake's end again, which OpenSSL may have answered
                self._take_flight()
        return messages

    def seal(self, message: bytes) -> bytes:
        self._ssl.send(message)
        return self._output()

    def close(self) -> bytes:
        """The datagram that says so; empty where there is nothing to close."""
        with suppress(SSL.Error):
            self._ssl.shutdown()
        return self._output()

    def _take_flight(self) -> list[bytes]:
        pages = fill(records_in(self._output()), MAX_DATAGRAM_BYTES, gap=0)
        flight = [b"".join(records) for records in pages if records]
        self.flight = flight or self.flight
        return flight

    def _output(self) -> bytes:
        try:
            return self._ssl.bio_read(2 * _MAX_RECORD_BYTES)
        except SSL.WantReadError:
            return b""
