"""The commands that are typed as a line, in either terminal. None of them is a move in a game."""

import re
from dataclasses import dataclass

from felt.base.errors import BadInputError, unknown
from felt.base.names import fold_name
from felt.client import Player
from felt.engine.tournament.events import Division
from felt.presentation.displays import is_cash_game, lets_players_show
from felt.presentation.seat import SeatController
from felt.presentation.table_form import read_field
from felt_terminal.turns import read_amount


@dataclass(frozen=True)
class Command:
    """`words` are the ways to type it, the usual one first. An `argument` in brackets may be left out."""

    action: str
    words: tuple[str, ...]
    argument: str
    does: str

    @property
    def usage(self) -> str:
        return f"{self.words[0]} {self.argument}".rstrip()


COMMANDS = (
    Command("say", ("say", "chat"), "TEXT", "talk to the table"),
    Command("mute", ("mute",), "[NAME]", "hide one player's chat, or everyone's"),
    Command("unmute", ("unmute",), "[NAME]", "show it again"),
    Command("sit_out", ("sit out", "out"), "", "keep your seat, but be dealt no cards"),
    Command("sit_in", ("sit in", "in", "back"), "", "be dealt in again"),
    Command("post", ("post",), "", "pay a blind to be dealt in at once"),
    Command("wait", ("wait",), "", "wait for the big blind after all"),
    Command("more_time", ("time", "more time"), "", "draw on your time bank, on your turn"),
    Command("show", ("show",), "", "show your hand, just after it has ended"),
    Command("buy", ("buy", "top up", "rebuy"), "[N]", "bring chips from the bank; by default all that fit"),
    Command("pause", ("pause",), "", "deal no new hand at your own table or tournament"),
    Command("resume", ("resume",), "", "deal again"),
    Command("set_blinds", ("blinds", "set blinds"), "S/B", "change your own table's blinds"),
    Command("remove", ("remove", "kick"), "NAME", "remove a player from your own table"),
    Command("call_off", ("call off",), "[HOW]", "end your tournament; divide by chips, equal or refund"),
)
_OPENERS = ("pause", "resume", "set_blinds", "remove")
_NO_CHANGE = {
    "sit_out": "You are sitting out already.",
    "sit_in": "You are sitting in already.",
    "post": "You have chosen to post already.",
    "wait": "You have not chosen to post.",
    "more_time": "More time can be had on your turn, while your time bank lasts.",
    "show": "A hand that was not folded can be shown just after it ends.",
    "pause": "The table is paused already.",
    "resume": "The table is not paused.",
}
_PATTERNS = [
    (command, re.compile(rf"(?:{'|'.join(command.words).replace(' ', '[ _-]*')})(?:\s+(.*))?", re.I | re.S))
    for command in COMMANDS
]


@dataclass(frozen=True)
class Typed:
    command: Command
    rest: str  # as it was typed


def read_command(line: str) -> Typed | None:
    """A slash before it, as in a chat program, makes no difference."""
    for command, pattern in _PATTERNS:
        if (match := pattern.fullmatch(line.strip().removeprefix("/"))) and (
            command.argument or not match[1]
        ):
            return Typed(command, match[1] or "")
    return None


def commands_for(seat: SeatController, player: Player) -> list[Command]:
    """Those that can be of use to this player at this table."""
    rules, posts = player.rules, bool(seat.painter.display.cost_to_post(player.rules))
    useful = {
        **dict.fromkeys(("say", "mute", "unmute"), rules.chat),
        **dict.fromkeys(("sit_out", "sit_in"), seat.is_directed or not seat.in_tournament),
        **dict.fromkeys(("post", "wait"), posts and not seat.is_directed),
        **dict.fromkeys(_OPENERS, seat.is_opener),
        "more_time": bool(rules.time_bank_seconds),
        "show": lets_players_show(rules),
        "buy": bool(rules.buy_in_limits()[0]) and not seat.in_tournament,
        "set_blinds": seat.options().set_blinds,
        "call_off": seat.options().call_off,
    }
    return [command for command in COMMANDS if useful[command.action]]


def is_timely(typed: Typed, seat: SeatController, player: Player) -> bool:
    """Whether a piped line is to be obeyed now. If not, it waits for that, or for the next question."""
    match action := typed.command.action:
        case "buy":
            return is_cash_game(player.rules) and seat.options().top_up
        case "show" | "more_time":
            return any(offer.action == action for offer in seat.offers())
    return True


async def obey(typed: Typed, seat: SeatController, player: Player) -> str:
    """Returns what to tell the player, where no event will. It is for the room to refuse, and to say why."""
    command, rest = typed.command, typed.rest
    if not rest and command.argument[:1].isalpha():
        raise BadInputError(f"Type {command.usage} to {command.does}.")
    match command.action:
        case "say":
            await player.say(rest)
        case "mute" | "unmute":
            return _mute(seat, rest, wanted=command.action == "mute")
        case "buy":
            if (chips := read_amount(re.sub("[ ,]", "", rest))) is None and rest:
                raise BadInputError("Type buy and a whole number of chips, or buy alone for all that fit.")
            await player.buy(chips)
        case "set_blinds":
            return (
                "" if await player.set_blinds(*read_field("blinds", rest)) else "The blinds are so already."
            )
        case "remove":
            return "" if await player.remove(rest) else "They leave when this round ends."
        case "call_off":
            return "" if await player.call_off(_division(seat, rest)) else "It is called off already."
        case action:
            return "" if await seat.send(action) else _NO_CHANGE[action]
    return ""


def _division(seat: SeatController, typed: str) -> Division:
    """Once there has been play, it must be said what becomes of the pool."""
    if not seat.is_directed:
        raise BadInputError("Only a tournament can be called off.")
    if not typed and seat.gathering:
        return Division.REFUND
    for division in Division:
        if typed.lower().removeprefix("by ") == division:
            return division
    raise BadInputError(
        "Type call off chips to divide the pool by the stacks, call off equal for equal shares, "
        "or call off refund."
    )


def _mute(seat: SeatController, typed_name: str, *, wanted: bool) -> str:
    muting = seat.muting
    if not typed_name:
        (muting.mute if wanted else muting.unmute)()
        return "Chat is muted; unmute brings it back." if wanted else "Nobody is muted."
    present = [place.name for place in seat.scene.places.values()]
    known = {
        fold_name(name): name for name in (*present, *(r.name for r in seat.painter.chat), *muting.names)
    }
    if (name := known.get(fold_name(typed_name))) is None:
        raise unknown("player", typed_name, known.values())
    if muting.everyone and not wanted:
        return "Everyone is muted; type unmute alone to end that."
    (muting.mute if wanted else muting.unmute)(name)
    return f"{name} is muted, for you alone." if wanted else f"{name} is no longer muted."
