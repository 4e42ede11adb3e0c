"""Sending one of the host's orders to the bank, and waiting for its answer."""

import asyncio
from contextlib import suppress

from felt.base.errors import UNREADABLE, FeltError
from felt.base.limits import MAX_PAGE
from felt.base.records import encode
from felt.messages import keys
from felt.messages.kinds import HostAnswer, HostOrder, read_answer
from felt.storage.redis.store import RedisStore
from felt.storage.store import StoreDownError, tip

_PATIENCE_SECONDS = 20


async def send_order(store: RedisStore, order: HostOrder) -> str:
    """Returns what the bank did. FeltError says why it did nothing."""
    await store.check_can_store(keys.BANK)
    if not await store.is_at_work(keys.BANK):
        raise FeltError("The room is not running, or its bank is down; start it, and try again.")
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            answer = await _answer(store, order, await tip(store, keys.ANSWERS))
    except TimeoutError:
        advice = (
            "look at 'felt accounts NAME' before you try again" if order.name else "it is safe to try again"
        )
        raise FeltError(f"The bank has not answered, and may yet obey; {advice}.") from None
    if not answer.done:
        raise FeltError(answer.message)
    return answer.message


async def _answer(store: RedisStore, order: HostOrder, after: str) -> HostAnswer:
    sent = False
    while True:
        try:
            if not sent:
                await store.submit(keys.ADMIN, [encode(order)])
                sent = True
            for entry in (await store.read({keys.ANSWERS: after}, MAX_PAGE, 1)).get(keys.ANSWERS, ()):
                after = entry.id
                with suppress(*UNREADABLE):
                    if isinstance(answer := read_answer(entry.data), HostAnswer) and answer.xid == order.xid:
                        return answer
        except StoreDownError:
            await asyncio.sleep(1)
