"""The table's screen, for a player or a spectator."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from typing import Literal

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
from felt.engine.tournament.names import first_table
from felt.presentation.clock import Clock
from felt.presentation.seat import SeatController
from felt.presentation.standings import table_number
from felt_terminal.commentary import PATIENCE_SECONDS
from felt_terminal.fullscreen import drawing, styles
from felt_terminal.fullscreen.controls import Controls, Keys, Panel
from felt_terminal.fullscreen.standings import StandingsScreen
from felt_terminal.fullscreen.styles import BAD, FAINT, GOLD, GOOD, words
from felt_terminal.standings_watch import StandingsWatch
from felt_terminal.typed_commands import commands_for

_MARK_STYLES = {Proof.VERIFIED: GOOD, Proof.UNPROVEN: GOLD, Proof.FAILED: f"bold {BAD}"}
_ALERT = "bold #ffffff on #a3261f"
_TICK_SECONDS = 0.2
_PARTS = ("heading", "standings", "alarm", "felt", "story", "chat", "note", "question", "keys")
_LINES_BESIDE_SEATS = 12  # with the least that the story should have

Sequel = Literal["lobby", "again", "watch"]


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
        standings: StandingsWatch,
        *,
        has_lobby: bool,
    ) -> None:
        super().__init__()
        self._player, self._seat, self._controls, self._has_lobby = player, seat, controls, has_lobby
        self._links, self._standings = dict(links), standings
        if seat.in_tournament:
            self._links = {"t": ("Standings", self._show_standings), **links}
        self.sequel: Sequel | None = None
        self._line = controls.line if controls else None
        self._commands = controls.commands if controls else None
        self._table, self._clock = player.table, self._new_clock()
        self._parts = {part: Static(id=part, markup=False) for part in _PARTS}
        self._shown: dict[str, Text] = {}
        self._changed = asyncio.Event()
        self._seat_gone = False

    def compose(self) -> ComposeResult:
        yield from self._parts.values()

    def _new_clock(self) -> Clock:
        backlog = max((event.seq for event in self._player.events), default=0)
        return Clock(self._seat, backlog, time.monotonic, time.time)

    def _show_standings(self) -> None:
        self.app.push_screen(StandingsScreen([self._standings.fetch], self._player.name))

    async def follow(self) -> None:
        """Until the person chooses a `sequel`, or the demo has played its rounds."""
        if commands := self._commands:
            commands.changed = self._changed.set
        listening = asyncio.create_task(self._listen())
        try:
            while self.sequel is None:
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
            if self._player.table != self._table:
                self._come_to_table()
            self._seat.see(event)
            self._clock.see(event)
            self._standings.see(event)
            if self._commands:
                self._commands.see(event)
            if isinstance(event, Turn) and event.seat == self._player.seat:
                self._call_to_turn()
            self._changed.set()

    def _come_to_table(self) -> None:
        self._table, self._clock = self._player.table, self._new_clock()
        if self._commands:
            self._commands.note = f"You have been moved to table {table_number(self._table)}."

    def _call_to_turn(self) -> None:
        is_needed = not ((self._commands and self._commands.demo) or self._player.sitting_out)
        if is_needed and isinstance(self.app.screen, StandingsScreen):
            self.app.pop_screen()
            self.app.bell()
        elif self._is_typing:
            self.app.bell()

    def _sequels(self) -> dict[str, tuple[str, Sequel]]:
        """What one who is out of a tournament may do next, by key."""
        sitting, latest = self._controls and self._controls.sitting, self._standings.latest
        if not (self._seat_gone and sitting and self._player.tournament):
            return {}
        sequels: dict[str, tuple[str, Sequel]] = {}
        if sitting.may_enter_again:
            sequels["r"] = f"Enter again for {self._player.rules.buy_in_limits()[0]:,}", "again"
        if latest and latest.players_left > 1 and not latest.called_off:
            sequels["w"] = "Watch the rest", "watch"
        return sequels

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
            self.sequel = "lobby"
        elif key in (sequels := self._sequels()):
            self.sequel = sequels[key][1]
        elif key in self._links and not (self._controls and key in self._controls.panel().keys):
            event.stop()  # or the screen that it opens would get the key too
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
        standings = [styles.phrases(self._standings.headline(), width)] if self._player.tournament else []
        height -= len(alarm) + len(standings)
        self._clock.correct(session_of(self._player).welcome)
        seats = drawing.seats(scene, me, self._clock.seconds, width, height - _LINES_BESIDE_SEATS)
        felt = [*drawing.centre(scene, me, width), *seats]
        said = self._commands.note if self._commands else ""
        note = list(words(said).wrap(self.app.console, width))[:2] if said else []
        question, keys = self._question()
        key_lines = styles.key_lines(keys, width)
        countdown = drawing.clock(None if self._seat_gone or self._standings.is_over else self._clock.seconds)
        if countdown and not scene.playing:
            countdown = words("Deal in ", FAINT) + countdown
        moves = styles.key_caps(((key, label) for key, (label, _) in question.keys.items()), loud=True)
        asked_width = min(width, 100)
        if self._line and self._is_typing:
            question.text, moves = self._line.drawn(asked_width - countdown.cell_len - 1), self._typing_keys()
        spare = max(height - len(felt) - len(note) - len(key_lines) - 3, 0)
        chat = self._chat(width, spare)
        self._show("heading", [self._heading(width)])
        self._show("standings", standings)
        self._show("alarm", alarm)
        self._show("felt", felt)
        self._show("story", self._story(width, spare - len(chat)))
        self._show("chat", chat)
        self._show("note", note)
        asked = styles.spread(question.text, countdown, asked_width)
        self._show("question", [asked, styles.fitted(moves, width)])
        self._show("keys", key_lines)
        for part, lines in (("note", note), ("alarm", alarm), ("chat", chat), ("standings", standings)):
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
            ending = self._controls.sitting.ending if self._controls else None
            keys: Keys = {key: (label, lambda: None) for key, (label, _) in self._sequels().items()}
            return Panel(words(ending or ended, "bold"), keys), exits
        if self._controls is None:
            mute = ("m", "Show chat" if self._seat.muting.everyone else "Mute chat")
            state = "The tournament is over." if self._standings.is_over else self._seat.waiting_for()
            return Panel(words(state, FAINT)), [mute, *exits]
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
        name = f"Private {rules_of_table(player.table)}" if player.private else first_table(player.table)
        stakes = f"table {table_number(player.table)}" if player.tournament else player.rules.stakes()
        title = (
            words(name, "bold")
            + words(" · paused" if self._seat.scene.paused else "", f"bold {GOLD}")
            + words(predictable, GOLD)
            + words(f" · {stakes}", FAINT)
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
