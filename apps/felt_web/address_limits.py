"""The limits for each visitor's address. The edge cannot keep them: to it, every visitor is the gateway."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address, ip_network

from felt.base.errors import Code, RefusedError
from felt.base.names import fold_name
from felt.protocol.access import Limits
from felt.protocol.allowance import Allowance

_NAMES_KEPT = 50_000


class AddressLimits:
    def __init__(self, limits: Limits) -> None:
        self._now = asyncio.get_running_loop().time
        self._joins = Allowance(limits.joins_per_minute, 60)
        self._guesses = Allowance(limits.wrong_keys_per_minute, 60)
        self._new_names = Allowance(limits.new_accounts_per_hour, 3600)
        self._new_tables = Allowance(limits.new_accounts_per_hour, 3600)  # as at the edge
        self._names: dict[str, None] = {}  # that have sat down through this gateway, the oldest first
        self._trusted = []
        for word in limits.trusted.replace(",", " ").split():
            with suppress(ValueError):  # a host name is there to tell the edge of a gateway
                self._trusted.append(ip_network(word, strict=False))

    def count_join(self, address: str) -> None:
        if not self._trusts(address) and not self._joins.spend(address, self._now()):
            raise RefusedError(Code.BUSY, "Your address has come to too many tables; wait a minute.")

    @contextmanager
    def guess(self, address: str) -> Iterator[None]:
        """Around whatever tells if a key or code is right. Past the limit, the right one is refused too."""
        if not self._trusts(address) and self._guesses.is_spent(address, self._now()):
            raise RefusedError(Code.BUSY, "Your address has tried too many keys or codes; wait a minute.")
        try:
            yield
        except RefusedError as refusal:
            if refusal.code in (Code.BAD_KEY, Code.BAD_CODE):
                self._guesses.charge(address, self._now())
            raise

    @contextmanager
    def new_name(self, address: str, name: str) -> Iterator[None]:
        """Around sitting down. A name counts as new unless this gateway has seated it before."""
        name = fold_name(name)
        is_new = name not in self._names and not self._trusts(address)
        if is_new and self._new_names.is_spent(address, self._now()):
            raise RefusedError(Code.BUSY, "Your address has brought too many new names; try again later.")
        yield
        self._new_names.charge(address, self._now(), is_new)
        self._names[name] = self._names.pop(name, None)
        if len(self._names) > _NAMES_KEPT:
            del self._names[next(iter(self._names))]

    def count_table(self, address: str) -> None:
        """Before opening a table of one's own, so that asking for many at once gains nothing."""
        if not self._trusts(address) and not self._new_tables.spend(address, self._now()):
            raise RefusedError(Code.BUSY, "Your address has opened too many tables; try again later.")

    def refund_table(self, address: str) -> None:
        if not self._trusts(address):
            self._new_tables.refund(address, self._now())

    def _trusts(self, address: str) -> bool:
        with suppress(ValueError):
            return any(ip_address(address) in network for network in self._trusted)
        return False
