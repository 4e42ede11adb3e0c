"""How much of something each address may have, in memory that forged addresses cannot grow."""

_MOST_ADDRESSES = 4000


class Allowance:
    """Up to `most` at once, and then `most` in every `seconds`."""

    def __init__(self, most: int, seconds: float) -> None:
        self._cost, self._slack = seconds / most, seconds - seconds / most / 2
        # When each address will have its whole allowance again. The older half goes when the newer is full.
        self._newer: dict[str, float] = {}
        self._older: dict[str, float] = {}

    def is_spent(self, host: str, now: float) -> bool:
        return self._whole_at(host, now) - now > self._slack

    def spend(self, host: str, now: float) -> bool:
        """False, and nothing is spent, if nothing is left."""
        allowed = not self.is_spent(host, now)
        self.charge(host, now, allowed)
        return allowed

    def refund(self, host: str, now: float) -> None:
        self.charge(host, now, -1)

    def charge(self, host: str, now: float, count: int = 1) -> None:
        """For what has happened already, so it may leave a debt."""
        whole_at = self._whole_at(host, now)
        if len(self._newer) >= _MOST_ADDRESSES:
            self._older, self._newer = self._newer, {}
        self._newer[host] = whole_at + self._cost * count

    def _whole_at(self, host: str, now: float) -> float:
        return max(self._newer.get(host) or self._older.get(host, now), now)
