"""The table's screen, for a player or a spectator."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from rich.text import Text
from textual.app import ComposeResult
from textual.events import Key, Paste
from textual.screen import Screen
from textual.widgets import Static

from felt.audit.verdicts import Proof
from felt.client import Player
from felt.client.player import session_of
from felt.engine.interface.events import Turn
from felt.engine.interface.rules import ShuffleKind
from felt.engine.menu import rules_of_table
from felt.presentation.clock import Clock
from felt.presentation.seat import SeatController
from felt_terminal.commentary import PATIENCE_SECONDS
from felt_terminal.fullscreen import drawing, styles
from felt_terminal.fullscreen.controls import Controls, Keys, Panel
from felt_terminal.fullscreen.styles import BAD, FAINT, GOLD, GOOD, words
from felt_terminal.typed_commands import commands_for

_MARK_STYLES = {Proof.VERIFIED: GOOD, Proof.UNPROVEN: GOLD, Proof.FAILED: f"bold {BAD}"}
_ALERT = "bold #ffffff on #a3261f"
_TICK_SECONDS = 0.2
_PARTS = ("heading", "alarm", "felt", "story", "chat", "note", "question", "keys")
_LINES_BESIDE_SEATS = 12  # with the least that the story should have


class TableScreen(Screen[None]):
    """Without `controls` it is a spectator's. `seat` is fed here, and `links` are keys that show one."""

    DEFAULT_CSS = """
    TableScreen Static { padding: 0 1; }
    TableScreen #alarm { background: #b3170e; color: #ffffff; text-style: bold; }
    TableScreen #felt { background: #123d2c; }
    TableScreen #story { height: 1fr; }
    TableScreen #note { color: #e0b0ff; }
    TableScreen #question { height: 2; background: #1c2622; }
    """

    def __init__(
        self,
        player: Player,
        seat: SeatController,
        controls: Controls | None,
        links: Keys,
        *,
        has_lobby: bool,
    ) -> None:
        super().__init__()
        self._player, self._seat, self._controls, self._has_lobby = player, seat, controls, has_lobby
        self._links = links
        self._line = controls.line if controls else None
        self._commands = controls.commands if controls else None
        backlog = max((event.seq for event in player.events), default=0)
        self._clock = Clock(seat, backlog, time.monotonic, time.time)
        self._parts = {part: Static(id=part, markup=False) for part in _PARTS}
        self._shown: dict[str, Text] = {}
        self._changed = asyncio.Event()
        self._seat_gone = self._wants_lobby = False

    def compose(self) -> ComposeResult:
        yield from self._parts.values()

    async def follow(self) -> None:
        """Until the person asks for the lobby, or the demo has played its rounds."""
        if commands := self._commands:
            commands.changed = self._changed.set
        listening = asyncio.create_task(self._listen())
        try:
            while not self._wants_lobby:
                self._changed.clear()
                if listening.done():
                    listening.result()
                    self._seat_gone = True
                if commands and (commands.finished or (self._seat_gone and commands.rounds is not None)):
                    return
                if commands:
                    commands.proceed()
                self._draw()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TICK_SECONDS):
                        await self._changed.wait()
        finally:
            listening.cancel()

    async def _listen(self) -> None:
        async for event in self._player:
            self._seat.see(event)
            self._clock.see(event)
            if self._commands:
                self._commands.see(event)
            if self._is_typing and isinstance(event, Turn) and event.seat == self._player.seat:
                self.app.bell()
            self._changed.set()

    def on_resize(self) -> None:
        self._changed.set()

    @property
    def _is_typing(self) -> bool:
        return bool(self._line and self._line.is_open) and not self._seat_gone

    def on_paste(self, event: Paste) -> None:
        if self._line and self._is_typing:
            self._line.write(event.text)
            self._changed.set()

    def on_key(self, event: Key) -> None:
        character = event.character if event.is_printable else None
        key = character.lower() if character else event.key
        if self._line and self._is_typing:
            event.stop()  # or the program would quit at a q
            self._line.write(character) if character else self._line.press(key)
        elif key == "q":
            self.app.exit()
        elif self._has_lobby and (key == "l" or (key == "enter" and self._seat_gone)):
            self._wants_lobby = True
        elif key in self._links and not (self._controls and key in self._controls.panel().keys):
            self._links[key][1]()
        elif self._controls and not self._seat_gone:
            self._controls.press(key)
        elif self._controls is None and key == "m":
            self._seat.muting.everyone = not self._seat.muting.everyone
        self._changed.set()

    def _draw(self) -> None:
        scene, me = self._seat.scene, self._player.seat
        width, height = max(self.app.size.width - 2, 1), self.app.size.height
        places = scene.departed | scene.places
        scene = replace(scene, places=places, size=scene.size + len(places) - len(scene.places))
        warning = self._seat.painter.proofs.alarm
        alarm = list(words(warning).wrap(self.app.console, width))[:3] if warning else []
        height -= len(alarm)
        self._clock.correct(session_of(self._player).welcome)
        seats = drawing.seats(scene, me, self._clock.seconds, width, height - _LINES_BESIDE_SEATS)
        felt = [*drawing.centre(scene, me, width), *seats]
        said = self._commands.note if self._commands else ""
        note = list(words(said).wrap(self.app.console, width))[:2] if said else []
        question, keys = self._question()
        key_lines = styles.key_lines(keys, width)
        countdown = drawing.clock(self._clock.seconds)
        if countdown and not scene.playing:
            countdown = words("Deal in ", FAINT) + countdown
        moves = styles.key_caps(((key, label) for key, (label, _) in question.keys.items()), loud=True)
        asked_width = min(width, 100)
        if self._line and self._is_typing:
            question.text, moves = self._line.drawn(asked_width - countdown.cell_len - 1), self._typing_keys()
        spare = max(height - len(felt) - len(note) - len(key_lines) - 3, 0)
        chat = self._chat(width, spare)
        self._show("heading", [self._heading(width)])
        self._show("alarm", alarm)
        self._show("felt", felt)
        self._show("story", self._story(width, spare - len(chat)))
        self._show("chat", chat)
        self._show("note", note)
        asked = styles.spread(question.text, countdown, asked_width)
        self._show("question", [asked, styles.fitted(moves, width)])
        self._show("keys", key_lines)
        for part, lines in (("note", note), ("alarm", alarm), ("chat", chat)):
            self._parts[part].display = bool(lines)

    def _typing_keys(self) -> Text:
        if self._player.turn and not (self._commands and self._commands.demo):
            return words(" YOUR TURN. Tab goes to your moves, and keeps this line. ", _ALERT)
        return styles.key_caps(
            [("enter", "Send"), ("tab", "Back to the table"), ("escape", "Drop it")], loud=True
        )

    def _chat(self, width: int, spare: int) -> list[Text]:
        """It shares the lines that are `spare` with the story, and has them all while a line is typed."""
        if self._line and self._is_typing and self._line.is_command:
            return self._line.help(commands_for(self._seat, self._player), spare)[:spare]
        height = spare if self._is_typing else (spare + 1) // 3
        return drawing.chat(self._seat.chat, self.app.console, width, height)

    def _show(self, part: str, lines: list[Text]) -> None:
        if (text := Text("\n").join(lines)) != self._shown.get(part):
            self._shown[part] = text
            self._parts[part].update(text)

    def _question(self) -> tuple[Panel, list[tuple[str, str]]]:
        exits = [(key, label) for key, (label, _) in self._links.items()]
        exits += [("l", "Lobby" if self._has_lobby else ""), ("q", "Quit")]
        if self._seat_gone:
            ended = "You are no longer seated." if self._controls else "The table has closed."
            return Panel(words(self._seat.parting or ended, "bold")), exits
        if self._controls is None:
            mute = ("m", "Show chat" if self._seat.muting.everyone else "Mute chat")
            return Panel(words(self._seat.waiting_for(), FAINT)), [mute, *exits]
        question = self._controls.panel()
        if self._is_typing:
            return question, []
        side = [
            (key, label) for key, (label, _) in self._controls.side_keys().items() if key not in question.keys
        ]
        return question, side + exits

    def _heading(self, width: int) -> Text:
        player = self._player
        if not self._seat_gone and (trouble := session_of(player).outage(PATIENCE_SECONDS)):
            return styles.fitted(words(f" {trouble} Still trying.".ljust(width), _ALERT), width)
        predictable = "" if player.rules.shuffle is ShuffleKind.RANDOM else " · predictable cards"
        # A private table's name is the secret of its link, and would leave no room for the stakes.
        name = f"Private {rules_of_table(player.table)}" if player.private else player.table
        title = (
            words(name, "bold")
            + words(" · paused" if self._seat.scene.paused else "", f"bold {GOLD}")
            + words(predictable, GOLD)
            + words(f" · {player.rules.stakes()}", FAINT)
        )
        last = self._seat.last_result
        aside = (
            "Watching · " if self._controls is None else f"Last {last.net:+,} · " if last and last.net else ""
        )
        mark = self._seat.painter.proofs.mark
        proof = words(f"{mark.brief} · ", _MARK_STYLES.get(mark.proof, FAINT)) if mark else Text()
        return styles.spread(title, proof + words(f"{aside}Round {self._seat.scene.round}", FAINT), width)

    def _story(self, width: int, height: int) -> list[Text]:
        """The last result stays at the top, and the newest sentences fill what is left."""
        scene, log, height = self._seat.scene, [line for _, line in self._seat.painter.log], max(height, 0)
        result, news = drawing.story(scene, log[-height:], self._player.name)
        lines = [piece for line in result for piece in line.wrap(self.app.console, width)]
        newest: list[Text] = []
        for line in reversed(news):
            pieces = list(line.wrap(self.app.console, width))
            if len(lines) + len(newest) + len(pieces) > height:
                break
            newest = pieces + newest
        return lines[:height] + newest
