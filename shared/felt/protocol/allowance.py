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
        whole_at = self._whole_at(host, now)
        allowed = whole_at - now <= self._slack
        self._keep(host, whole_at + self._cost if allowed else whole_at)
        return allowed

    def refund(self, host: str, now: float) -> None:
        self.charge(host, now, -1)

    def charge(self, host: str, now: float, count: int = 1) -> None:
        """For what has happened already, so it may leave a debt."""
        self._keep(host, self._whole_at(host, now) + self._cost * count)

    def _keep(self, host: str, whole_at: float) -> None:
        if len(self._newer) >= _MOST_ADDRESSES:
            self._older, self._newer = self._newer, {}
        self._newer[host] = whole_at

    def _whole_at(self, host: str, now: float) -> float:
        return max(self._newer.get(host) or self._older.get(host, now), now)
