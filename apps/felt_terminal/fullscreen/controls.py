"""What a seated player is asked, and the keys that answer. A key that is not offered does nothing."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import partial

from rich.text import Text

from felt.engine.interface.display import Move, Question, Sizing
from felt.engine.interface.scene import Place
from felt.engine.tournament.events import Hold
from felt.presentation.seat import Broke, Stake
from felt_terminal.chips import Rack
from felt_terminal.fullscreen.chat_line import ChatLine
from felt_terminal.fullscreen.commands import Commands
from felt_terminal.fullscreen.entry import Entry
from felt_terminal.fullscreen.styles import FAINT, GOLD, words
from felt_terminal.sitting import Sitting
from felt_terminal.turns import limit_of

Keys = dict[str, tuple[str, Callable[[], object]]]  # a key's label, and what it does
_PRESSING = ("show", "post", "sit_in", "resume")  # the offers that a waiting player is shown in large


@dataclass
class Panel:
    text: Text
    keys: Keys = field(default_factory=dict)
    entry: Entry | None = None


class Controls:
    def __init__(self, sitting: Sitting) -> None:
        self._player, self._seat, self.commands = sitting.player, sitting.seat, Commands(sitting)
        self.sitting = sitting
        self._invite_bot = partial(sitting.invite_bot, self.commands.tell)
        self._rack = Rack()
        self.line = ChatLine(self._send_line)
        self._occasion = (0, 0)  # the round and turn to which the fields below belong
        self._bet: Entry | None = None
        self._sizing: tuple[Move, Entry] | None = None
        self._doubted: Move | None = None
        self._swap: Entry | None = None

    def press(self, key: str) -> None:
        panel = self.panel()
        if offer := panel.keys.get(key) or self.side_keys().get(key):
            self.commands.note = ""
            offer[1]()
        elif panel.entry:
            panel.entry.press(key)

    def _send_line(self, line: str) -> None:
        def put_back() -> None:
            """A remark that the room refused need not be typed again."""
            if line.startswith("say ") and not self.line.text:
                self.line.text = line.removeprefix("say ")

        self.commands.note = ""
        self.commands.obey(line, put_back)

    def _offer_keys(self, only: Container[str] | None = None) -> Keys:
        offers = [offer for offer in self._seat.offers() if only is None or offer.action in only]
        return {offer.key: (offer.label, partial(self.commands.take, offer.action)) for offer in offers}

    def panel(self) -> Panel:
        seat, turn = self._seat, self._seat.last_turn
        own_turn = turn.seq if turn and seat.scene.turn == self._player.seat else 0
        if self._occasion != (occasion := (seat.scene.round, own_turn)):
            self._occasion, self._bet, self._sizing, self._doubted = occasion, None, None, None
            self._swap = None if own_turn else self._swap
        if seat.place and self._swap:
            return self._chips(seat.place, self._swap)
        if self.commands.demo:
            return Panel(words("The demo is playing for you.", FAINT))
        if seat.place is None or self.commands.busy:
            return Panel(Text())
        match seat.prompt():
            case Question() as question:
                return self._turn(question)
            case Broke(text, offers):
                keys: Keys = {o.key: (o.label, partial(self.commands.command, o.action)) for o in offers}
                return Panel(words(text, "bold"), keys)
            case Stake(most=0):
                keys = {"enter": ("Play", partial(self.commands.stake, 0))}
                return Panel(words("Ready?", "bold"), keys | self._start_keys())
            case Stake(least, most, suggested):
                entry = self._bet = self._bet or Entry(suggested)
                keys = self._amount_keys(entry, "Bet", self.commands.stake, least, most, step=least)
                return Panel(_amount_line("Your bet", entry, least, most), keys, entry)
        return self._wait()

    def side_keys(self) -> Keys:
        player, options, keys = self._player, self._seat.options(), Keys()
        if (turn := player.turn) and not self.commands.demo:
            keys["?"] = ("Hint", partial(self.commands.hint, turn))
        if not self.commands.demo:
            keys |= self._offer_keys()
        if options.say:
            keys["tab"] = ("Talk", self.line.open)
        keys["/"] = ("Commands", partial(self.line.open, "/"))
        if options.invite:
            keys["b"] = ("Add a bot", self._invite_bot)
        if player.rules.buy_in_limits()[0]:
            keys["$"] = ("Chips", self._switch_chips)
        if options.top_up and not self.commands.busy:
            keys["m"] = ("Buy more", partial(self.commands.command, "buy"))
        keys["o"] = ("Stop demo" if self.commands.demo else "Demo", self.commands.switch_demo)
        return keys

    def _start_keys(self) -> Keys:
        standings = self.sitting.standings.latest
        field = max(len(self._seat.scene.places), standings.entrants if standings else 0)
        start = f"Start with these {field}", partial(self.commands.command, "start")
        return {"s": start} if self._seat.options().start and field > 1 else {}

    def _wait(self) -> Panel:
        seat, keys = self._seat, self._start_keys() | self._offer_keys(_PRESSING)
        text = words(f"{seat.standing()} ".lstrip(), GOLD) + words(seat.waiting_for(), FAINT)
        if seat.short_of_players or seat.held is Hold.GATHERING:
            keys["b"] = ("Invite a bot", self._invite_bot)
        if seat.options().fold_ahead:
            label = "Stay in" if seat.fold_queued else "Check or fold in turn"
            keys["f"] = (label, partial(seat.queue_fold, not seat.fold_queued))
            if seat.fold_queued:
                text += words(" · You will check while that is free, and else fold", GOLD)
        return Panel(text, keys)

    def _amount_keys(
        self, entry: Entry, verb: str, send: Callable[[int], None], least: int, most: int, *, step: int
    ) -> Keys:
        amount = entry.amount

        def enter() -> None:
            if amount is not None and least <= amount <= most:
                send(amount)
            else:
                self.commands.note = f"{verb} {least:,} at least, and {most:,} at most."
                entry.suggest(amount or least, least, most)

        return {
            "enter": (verb if amount is None else f"{verb} {amount:,}", enter),
            "up": (f"±{step:,}", partial(entry.suggest, (amount or 0) + step, least, most)),
            "down": ("", partial(entry.suggest, (amount or 0) - step, least, most)),
        }

    def _turn(self, question: Question) -> Panel:
        keys, sizing = Keys(), question.sizing
        if self._sizing and sizing:
            return self._amount(*self._sizing, sizing)
        for move in question.moves:
            if not (sizing and move.sized):
                keys[move.key] = (move.label, partial(self._choose, move, question))
            elif not self._doubted:
                if sizing.least < sizing.most or not sizing.all_in:
                    label = f"{move.label.removesuffix(' to')}…"
                    keys[move.key] = (label, partial(self._begin_sizing, move, sizing.least))
                if sizing.all_in:
                    keys["a"] = ("All-in…", partial(self._begin_sizing, move, sizing.most))
                elif limit := limit_of(sizing):
                    keys[limit[1]] = (f"{limit[0]}…", partial(self._begin_sizing, move, sizing.most))
        if doubted := self._doubted:
            keys = {"y": keys.pop(doubted.key), **keys, "escape": ("Back", self._back), "n": ("", self._back)}
            return Panel(words(self._seat.doubt(doubted, question), f"bold {GOLD}"), keys)
        return Panel(words(question.heading, f"bold {GOLD}"), keys)

    def _choose(self, move: Move, question: Question) -> None:
        if move != self._doubted and self._seat.doubt(move, question):
            self._doubted = move
        else:
            self.commands.move(move.action)

    def _amount(self, move: Move, entry: Entry, sizing: Sizing) -> Panel:
        least, most, step = sizing.least, sizing.most, sizing.step
        send = partial(self.commands.move, move.action)
        keys = self._amount_keys(entry, move.label, send, least, most, step=step)
        keys["up"] = ("", keys["up"][1])  # the line has no room to show it
        for label, amount, key in sizing.presets:
            if key:
                keys[key] = (label, partial(entry.suggest, amount, least, most))
        if sizing.all_in:
            keys["a"] = ("All-in", partial(entry.suggest, most, least, most))
        keys["escape"] = ("", self._back)
        hint = words(f"; ↑↓ ±{step:,}; Esc goes back", FAINT)
        return Panel(_amount_line(move.label, entry, least, most) + hint, keys, entry)

    def _chips(self, place: Place, entry: Entry) -> Panel:
        def swap() -> None:
            chips = [int(value) for value in entry.text.split()[:2]]
            if chips and not self._rack.swap(*chips):
                self.commands.note = "You have no such chips to swap; they are worth 1, 5, 25, 100 and 500."
            self._swap = Entry(signs=" ") if chips else None

        self._rack.hold(place.chips)
        text = words(f"Your chips: {self._rack}. Swap ", "bold") + entry.drawn()
        label = "Swap: 100 breaks one, 5 25 trades fives for a 25"
        return Panel(text, {"enter": (label, swap), "escape": ("Back", self._switch_chips)}, entry)

    def _switch_chips(self) -> None:
        self._swap = None if self._swap else Entry(signs=" ")

    def _begin_sizing(self, move: Move, amount: int) -> None:
        self._sizing = move, Entry(amount)

    def _back(self) -> None:
        self._sizing = self._doubted = None


def _amount_line(what: str, entry: Entry, least: int, most: int) -> Text:
    return words(f"{what} ", "bold") + entry.drawn() + words(f" type {least:,} to {most:,}", FAINT)
