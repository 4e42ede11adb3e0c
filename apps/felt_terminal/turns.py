"""How a turn is put to a person, and how their answer is read."""

import re

from felt.cards.totals import describe
from felt.client import Player
from felt.engine.events import Bought, Joined, RoundOpened
from felt.engine.interface.events import Turn
from felt.engine.interface.sentences import sentence
from felt.games.blackjack.events import BlackjackTurn
from felt.games.duel.events import DuelTurn
from felt.games.poker.events import HoldemTurn
from felt.games.poker.ranking import best_hand, why_unavailable
from felt.games.poker.sight import Sight, sight_of
from felt.presentation.rule_words import KEYS

_POKER_KEYS = {"fold": ("f",), "check": ("c", "k"), "call": ("c",)}
_TERM = r"(?:\d{1,4}[x*])?\d{1,12}"
_SUM = re.compile(rf"{_TERM}(?:\+{_TERM})*", re.ASCII)
_RAISE = re.compile(rf"(?:(?:raiseto|raise|bet|r|b))?({_SUM.pattern})?", re.ASCII)


def question(player: Player, turn: Turn) -> list[str]:
    """What the player should know, and last the question itself."""
    if isinstance(turn, HoldemTurn):
        return _poker_question(player, turn)
    moves = ", ".join(f"{action} ({KEYS.get(action, action)})" for action in turn.actions)
    held = f"You hold {describe(turn.cards)}" if isinstance(turn, BlackjackTurn | DuelTurn) else "Your turn"
    held += f" against {turn.up}" if isinstance(turn, BlackjackTurn) else ""
    return [sentence(f"{held}: {moves}, hint (?)")]


def read_move(typed: str, turn: Turn) -> tuple[str, int | None] | None:
    keys = _POKER_KEYS if isinstance(turn, HoldemTurn) else {action: (key,) for action, key in KEYS.items()}
    for action in turn.actions:
        if action != "raise" and typed in (action, *keys.get(action, ())):
            return action, None
    if not isinstance(turn, HoldemTurn):
        return None
    if typed in ("a", "all", "all in", "all-in", "allin"):
        return ("raise", turn.max_to) if turn.max_to else ("call", None) if turn.to_call else None
    if typed and turn.max_to and (match := _RAISE.fullmatch(re.sub(r"[ ,]", "", typed))):
        return "raise", read_amount(match[1]) if match[1] else turn.min_to
    return None


def read_amount(typed: str) -> int | None:
    """A number, or a sum of chips such as 2x25+5."""
    if not _SUM.fullmatch(typed):
        return None
    terms = (re.split("[x*]", f"1x{term}")[-2:] for term in typed.split("+"))
    return sum(int(count) * int(chip) for count, chip in terms)


def _poker_question(player: Player, turn: HoldemTurn) -> list[str]:
    sight = sight_of(player.events)
    cards = f"You hold {' '.join(sight.cards)}" + (f" on {' '.join(sight.board)}" if sight.board else "")
    best = "" if why_unavailable() else f": {best_hand(sight.cards + sight.board)}"
    moves = ["fold (f)", f"call {turn.to_call:,} (c)" if turn.to_call else "check (c)"]
    if turn.min_to < turn.max_to:
        moves.append(f"{'raise to' if sight.bet else 'bet'} {turn.min_to:,} to {turn.max_to:,} (r N)")
    moves += ["all-in (a)"] * bool(turn.max_to)
    return [
        *_seats(player, sight),
        sentence(f"{cards}{best}."),
        f"The pot is {turn.pot:,}: {', '.join(moves)}, hint (?)",
    ]


def stacks(player: Player, sight: Sight) -> dict[int, int]:
    """What each seat has behind, not counting its chips in the pot."""
    began: dict[int, int] = {}
    for event in player.events:
        if isinstance(event, RoundOpened):
            began = {seated.seat: seated.chips for seated in event.seats}
        elif isinstance(event, Joined | Bought):
            began[event.seat] = event.chips
    return {
        seat: chips - (sight.seats[seat].total if seat in sight.seats else 0) for seat, chips in began.items()
    }


def _seats(player: Player, sight: Sight) -> list[str]:
    behind, (*_, button), lines = stacks(player, sight), sight.seats, []
    for seat in sight.seats.values():
        owed = min(sight.bet - seat.street, behind[seat.seat])
        state = "all-in" if seat.all_in else f"owes {owed:,}" if owed else ""
        notes = [
            "button" * (seat.seat == button),
            seat.blind,
            f"has bet {seat.street:,}" * bool(seat.street),
            state,
        ]
        if not seat.folded:
            lines.append(
                f"  {seat.name:20} {behind[seat.seat]:>7,}  {', '.join(filter(None, notes))}".rstrip()
            )
    return lines
