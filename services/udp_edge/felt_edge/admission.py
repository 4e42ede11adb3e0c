"""Who may ask to join or watch: encryption, the room's code, and the limits for each address."""

import hmac

from felt.base.errors import Code
from felt.base.names import fold_name
from felt.messages.kinds import OpeningAnswer, Refusal
from felt.protocol.access import Access
from felt.protocol.allowance import Allowance
from felt.protocol.requests import AskAccount, AskStandings, AskWinnings, Join, Watch
from felt_edge.sessions import Peer

_PLAIN = Refusal(code=Code.ENCRYPTION, message="This room takes only clients that speak DTLS.")
_NO_CODE = Refusal(code=Code.BAD_CODE, message="This room has a code; ask its host for it.")
_WRONG_CODE = Refusal(code=Code.BAD_CODE, message="That is not this room's code; ask its host for it.")
_GUESSING = Refusal(code=Code.BUSY, message="Too many wrong keys or codes have come from your address; wait.")
_HASTY = Refusal(code=Code.BUSY, message="Too many joins have come from your address; wait.")


class Admission:
    """A join is charged as a wrong key and a new account until its answer shows that it was neither.

    Otherwise a burst would be past the limits before the first answer came.
    """

    def __init__(self, access: Access) -> None:
        self._code = access.code and _folded(access.code)
        self._encrypted_only = access.require_encryption
        self._joins = Allowance(access.joins_per_minute, 60)
        self._wrong_keys = Allowance(access.wrong_keys_per_minute, 60)
        self._accounts = Allowance(access.new_accounts_per_hour, 3600)
        self._tables = Allowance(access.new_accounts_per_hour, 3600)  # which are stored for ever too

    def objection(
        self, request: Join | Watch | AskStandings | AskAccount | AskWinnings, peer: Peer, now: float
    ) -> Refusal | None:
        if self._encrypted_only and not peer.secure:
            return _PLAIN
        # A text player gives the code with `join?`; its other lines only find a seat that its address holds.
        if not self._code or (peer.keyless and isinstance(request, Join) and request.resume):
            return None
        if not request.code:
            return _NO_CODE
        if not peer.trusted and self._wrong_keys.is_spent(peer.host, now):
            return _GUESSING
        if hmac.compare_digest(_folded(request.code), self._code):
            return None
        if not peer.trusted:
            self._wrong_keys.spend(peer.host, now)
        return _WRONG_CODE

    def count(self, peer: Peer, now: float) -> Refusal | None:
        """For each request that is to go into a stream."""
        return None if peer.trusted or self._joins.spend(peer.host, now) else _HASTY

    def try_key(self, peer: Peer, now: float) -> Refusal | None:
        return None if peer.trusted or self._wrong_keys.spend(peer.host, now) else _GUESSING

    def may_enrol(self, peer: Peer, now: float) -> bool:
        return peer.trusted or self._accounts.spend(peer.host, now)

    def may_open_table(self, peer: Peer, now: float) -> bool:
        return peer.trusted or self._tables.spend(peer.host, now)

    def settle(self, peer: Peer, answer: OpeningAnswer, now: float, *, might_enrol: bool) -> None:
        """Once for each key that was tried."""
        if not peer.trusted and not (answer.refusal and answer.refusal.code == Code.BAD_KEY):
            self._wrong_keys.refund(peer.host, now)
        if not peer.trusted and might_enrol and not answer.enrolled:
            self._accounts.refund(peer.host, now)


def _folded(code: str) -> bytes:
    return fold_name(code.strip()).encode(errors="replace")
