"""A person at the full-screen terminal, by Textual's pilot, on 80 by 24."""

import asyncio
import time
from contextlib import asynccontextmanager

from felt_terminal.fullscreen.program import Program


class Person:
    def __init__(self, pilot):
        self.program, self.press, self.resize = pilot.app, pilot.press, pilot.resize_terminal

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.program.screen._compositor.render_strips())

    async def sees(self, *words):
        deadline = time.monotonic() + 30
        while not all(word in self.screen for word in words):
            assert self.program.failure is None
            assert time.monotonic() < deadline, f"never saw {words} in\n{self.screen}"
            await asyncio.sleep(0.02)


@asynccontextmanager
async def piloting(plot):
    async with Program(plot).run_test(size=(80, 24)) as pilot:
        yield Person(pilot)
    assert pilot.app.failure is None
