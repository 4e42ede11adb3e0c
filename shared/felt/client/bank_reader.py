"""Asking a room's bank for a player's account, and for the evening's winnings."""

from msgspec import convert
from pydantic import ValidationError

from felt.base.errors import Code, RefusedError, first_fault
from felt.client.enquirer import Enquirer
from felt.protocol.requests import AskAccount, AskWinnings
from felt.protocol.statements import Statement, Winner

_PATIENCE_SECONDS = 3


class BankReader(Enquirer):
    async def account(self, name: str, key: str) -> Statement:
        """It is refused as a join with that name and key would be, but opens no account."""
        try:
            request = AskAccount(xid="-", name=name, key=key)
        except ValidationError as error:
            raise RefusedError(Code.BAD_REQUEST, f"{first_fault(error)}.") from None
        async with self._enquiry(_PATIENCE_SECONDS):
            return convert((await self._answer_to(request))["account"], Statement)

    async def winnings(self) -> list[Winner]:
        async with self._enquiry(_PATIENCE_SECONDS):
            return convert((await self._answer_to(AskWinnings(xid="-")))["players"], list[Winner])
