"""Looking into a running room's vault."""

import json

from support import second_verifier


def stored_shoe(room, table):
    """The order of a six-deck shoe into which no seed has gone."""
    kept = json.loads(room.redis().xrange(f"felt:{{0}}:vault:{table}")[-1][1][b"data"])
    secret = bytes.fromhex(kept["secret"])
    mix = second_verifier.mix_of(second_verifier.sha(secret), {})
    return kept.get("order") or second_verifier.order_of(secret, mix, 312)
