"""The link to another device, over whichever screen asked for it."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from felt.client import FeltError
from felt_terminal.fullscreen.ink import BAD, GOLD, key_caps, words
from felt_terminal.moving import QR_STYLE, Ticket

_ADVICE_COLUMNS = 24


class TicketScreen(Screen[None]):
    DEFAULT_CSS = """
    TicketScreen Horizontal { height: 1fr; }
    TicketScreen #qr { width: auto; }
    TicketScreen #advice { width: 1fr; max-width: 70; padding: 1 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape,enter", "dismiss"), ("c", "copy")]

    def __init__(self, issue: Callable[[], Awaitable[Ticket]]) -> None:
        super().__init__()
        self._issue = issue
        self._ticket: Ticket | None = None
        self._link, self._qr, self._advice = (Static(id=part) for part in ("link", "qr", "advice"))

    def compose(self) -> ComposeResult:
        yield self._link
        yield Horizontal(self._qr, self._advice)

    def on_mount(self) -> None:
        self._tell(words("Asking the room…"))
        self.run_worker(self._fetch())

    def action_copy(self) -> None:
        if self._ticket:
            self.app.copy_to_clipboard(self._ticket.link)
            self._tell(words("Copied, if your terminal allows it. If not, hold Shift and select the link."))

    def on_resize(self) -> None:
        if (ticket := self._ticket) is None:
            return
        (width, height), qr = self.app.size, ticket.qr
        link = [ticket.link[start : start + width] for start in range(0, len(ticket.link), max(width, 1))]
        fits = not qr or (len(link) + len(qr) <= height and len(qr[0]) + _ADVICE_COLUMNS <= width)
        self._link.update(Text("\n").join(words(line, GOLD) for line in link))
        self._qr.update(Text("\n".join(qr if fits else ()), QR_STYLE))
        self._tell(*map(words, ticket.advice + ([] if fits else ["A larger window shows the QR code."])))

    async def _fetch(self) -> None:
        try:
            self._ticket = await self._issue()
        except FeltError as error:
            self._tell(words(str(error), BAD))
        self.on_resize()

    def _tell(self, *paragraphs: Text) -> None:
        keys = key_caps([("c", "Copy"), ("escape", "Back")])
        heading = words("Continue on another device", "bold")
        self._advice.update(Text("\n\n").join([heading, *paragraphs, keys]))
