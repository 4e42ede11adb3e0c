"""What the edge has to send: datagrams for the socket, and messages for the services' inboxes."""

from felt.base import metrics
from felt.base.errors import Code
from felt.base.limits import MAX_REPLY_BYTES
from felt.messages.kinds import BankRequest, DealerCommand, Refusal
from felt.protocol import replies
from felt_edge.sessions import Peer

OVERLOADED = Refusal(code=Code.BUSY, message="The room has too much to do.")

Outbound = BankRequest | DealerCommand


class Outbox:
    def __init__(self, most: int) -> None:
        self.datagrams: list[tuple[bytes, Peer]] = []
        self.messages: dict[str, list[Outbound]] = {}  # by the inbox's key
        self._most = self.room = most  # for messages

    def post(self, inbox: str, message: Outbound) -> None:
        self.messages.setdefault(inbox, []).append(message)
        self.room -= 1

    def take_messages(self) -> dict[str, list[Outbound]]:
        messages, self.messages, self.room = self.messages, {}, self._most
        return messages

    def refuse(
        self,
        peer: Peer,
        refusal: Refusal,
        *,
        xid: str | None = None,
        command_id: int | None = None,
        table: str | None = None,
        head: int | None = None,
        limit: int = MAX_REPLY_BYTES,
    ) -> bytes | None:
        metrics.REFUSALS.add(1, refusal.code)
        data = replies.error(
            refusal.code, refusal.message, limit, xid=xid, id=command_id, table=table, head=head
        )
        if data:
            self.datagrams.append((data, peer))
        return data
