"""An event loop whose time jumps to the next timer."""

import asyncio
from contextvars import copy_context
from heapq import heappop, heappush
from itertools import count


class _Call:
    """In place of asyncio's handles, whose checks and comparisons would be a tenth of a run's work."""

    __slots__ = ("arguments", "callback", "context")

    def __init__(self, callback, arguments, context):
        self.callback, self.arguments = callback, arguments
        self.context = copy_context() if context is None else context

    def cancel(self):
        self.callback = self.arguments = None


class VirtualLoop(asyncio.BaseEventLoop):
    def __init__(self):
        super().__init__()
        self._now, self._timers, self._numbers = 0.0, [], count()

    def time(self):
        return self._now

    def call_soon(self, callback, *arguments, context=None):
        self._ready.append(call := _Call(callback, arguments, context))
        return call

    call_soon_threadsafe = call_soon

    def call_at(self, when, callback, *arguments, context=None):
        heappush(self._timers, (when, next(self._numbers), call := _Call(callback, arguments, context)))
        return call

    def call_later(self, delay, callback, *arguments, context=None):
        return self.call_at(self._now + delay, callback, *arguments, context=context)

    def _run_once(self):
        ready, timers = self._ready, self._timers
        if not (ready or self._stopping):
            while timers and timers[0][2].callback is None:
                heappop(timers)
            assert timers, "everything waits, and no timer is set"
            self._now = max(self._now, timers[0][0])
        while timers and timers[0][0] <= self._now:
            ready.append(heappop(timers)[2])
        for _ in range(len(ready)):
            if (call := ready.popleft()).callback is not None:
                call.context.run(call.callback, *call.arguments)


def run(work):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(work)


def now():
    return asyncio.get_running_loop().time()


def wake(waiter):
    if not waiter.done():
        waiter.set_result(None)


async def wait_for(waiter, deadline):
    """Until the future is woken, or that time. It costs far less than a timeout, which cancels the task."""
    timer = waiter.get_loop().call_at(deadline, wake, waiter)
    try:
        await waiter
    finally:
        timer.cancel()


def sleep_until(moment):
    loop = asyncio.get_running_loop()
    loop.call_at(moment, wake, waiter := loop.create_future())
    return waiter
