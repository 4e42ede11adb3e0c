"""Proof that an address hears its replies, for which the edge stores nothing."""

import hmac
from base64 import urlsafe_b64encode

from felt.base.limits import COOKIE_SECONDS

Address = tuple[str, int]


class Cookies:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    def issue(self, reply_to: Address, now: float) -> str:
        return self._sign("cookie", reply_to, int(now // COOKIE_SECONDS))

    def proves(self, cookie: str, reply_to: Address, now: float) -> bool:
        """A cookie is good in the minute that it was issued and in the next."""
        issued = (self.issue(reply_to, then) for then in (now, now - COOKIE_SECONDS))
        return cookie.isascii() and any(hmac.compare_digest(cookie, good) for good in issued)

    def client_id(self, reply_to: Address) -> str:
        """A name for this address at this edge. It is no secret, and stands for both in the streams."""
        return self._sign("link", reply_to)

    def _sign(self, *facts: object) -> str:
        return urlsafe_b64encode(hmac.digest(self._secret, repr(facts).encode(), "sha256")[:12]).decode()
