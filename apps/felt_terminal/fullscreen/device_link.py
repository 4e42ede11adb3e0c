"""A link and its QR code, over whichever screen asked for it."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from felt.client import FeltError
from felt_terminal.device_link import QR_STYLE, DeviceLink
from felt_terminal.fullscreen.styles import BAD, GOLD, key_caps, words

_ADVICE_COLUMNS = 24


class DeviceLinkScreen(Screen[None]):
    DEFAULT_CSS = """
    DeviceLinkScreen Horizontal { height: 1fr; }
    DeviceLinkScreen #qr { width: auto; }
    DeviceLinkScreen #advice { width: 1fr; max-width: 70; padding: 1 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape,enter", "dismiss"), ("c", "copy")]

    def __init__(self, make: Callable[[], Awaitable[DeviceLink]]) -> None:
        super().__init__()
        self._make = make
        self._found: DeviceLink | None = None
        self._link, self._qr, self._advice = (Static(id=part) for part in ("link", "qr", "advice"))

    def compose(self) -> ComposeResult:
        yield self._link
        yield Horizontal(self._qr, self._advice)

    def on_mount(self) -> None:
        self._tell(words("Asking the room…"))
        self.run_worker(self._fetch())

    def action_copy(self) -> None:
        if self._found:
            self.app.copy_to_clipboard(self._found.link)
            self._tell(words("Copied, if your terminal allows it. If not, hold Shift and select the link."))

    def on_resize(self) -> None:
        if (found := self._found) is None:
            return
        (width, height), qr = self.app.size, found.qr
        link = [found.link[start : start + width] for start in range(0, len(found.link), max(width, 1))]
        fits = not qr or (len(link) + len(qr) <= height and len(qr[0]) + _ADVICE_COLUMNS <= width)
        self._link.update(Text("\n").join(words(line, GOLD) for line in link))
        self._qr.update(Text("\n".join(qr if fits else ()), QR_STYLE))
        self._tell(*map(words, found.advice + ([] if fits else ["A larger window shows the QR code."])))

    async def _fetch(self) -> None:
        try:
            self._found = await self._make()
        except FeltError as error:
            self._tell(words(str(error), BAD))
        self.on_resize()

    def _tell(self, *paragraphs: Text) -> None:
        keys = key_caps([("c", "Copy"), ("escape", "Back")])
        heading = words(self._found.heading if self._found else "", "bold")
        self._advice.update(Text("\n\n").join([heading, *paragraphs, keys]))
