"""Why TLS to a broker failed, and the way on. Each text follows the words "Redis at PLACE"."""

import ssl

_RFC_5280 = "Python 3.13 and later hold certificates to RFC 5280"

# By the numbers of OpenSSL's X509_V_ERR codes. The first that fits is given.
_WAYS_ON = (
    ({2, 18, 19, 20, 21}, "give the authority that signed it as ssl_ca_certs in the URL"),
    ({9, 10}, "check this machine's clock, or renew the certificate"),
    ({62, 64}, "name the host in the URL as the certificate's subjectAltName does"),
    ({92}, f"{_RFC_5280}, so issue the authority's again with keyUsage=keyCertSign, or use Python 3.12"),
    (range(80, 95), f"{_RFC_5280}, so issue it or its authority's again, or use Python 3.12"),
)
_GIVE_OURS = "give one that it trusts as ssl_certfile in the URL"


def in_handshake(error: ssl.SSLError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        ways = (way for codes, way in _WAYS_ON if error.verify_code in codes)
        way = next(ways, "check it, and the ssl_ca_certs in the URL")
        return f"has a certificate that is not trusted ({error.verify_message.rstrip('.')}); {way}"
    return (
        f"fails the TLS handshake ({_reason(error)}); "
        f"check that this port speaks TLS, and if it wants a client's certificate, {_GIVE_OURS}"
    )


def after_handshake(error: BaseException | None) -> str:
    """In TLS 1.3 a server judges the client's certificate only then, and its alert can be lost in a reset."""
    alert = f" ({_reason(error)})" if isinstance(error, ssl.SSLError) else ""
    return f"does not answer after the TLS handshake{alert}; if it wants a client's certificate, {_GIVE_OURS}"


def _reason(error: ssl.SSLError) -> str:
    return (error.reason or "no reason given").lower().replace("_", " ")
